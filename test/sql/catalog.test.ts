import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { exprText } from "../../spec/readers/explain/index.js";
import type { Table } from "../../spec/model/catalog.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { InputError, UnsupportedError } from "../../spec/model/errors.js";
import { MAX_SCHEMA_CHARACTERS } from "../../spec/model/limits.js";
import { typeName } from "../../spec/model/types.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";
import { assertErrorAt } from "./support.js";

const read = (ddl: string, dialect: DialectName = "standard") => parseCatalog(ddl, DIALECTS[dialect]);
const sample = (name: string) => readFileSync(new URL(`schemas/${name}`, import.meta.url), "utf8");
const columnsOf = (table: Table) =>
  table.columns.map(({ name, type, notNull }) => `${name} ${typeName(type)}${notNull ? " NOT NULL" : ""}`);
const checksOf = ({ checks, columns }: Table) =>
  checks.map((check) => exprText(check, (id) => String(columns.find((column) => column.id === id)?.name)));

const HASHED = (name: string, column: string, rest = "BUCKETS 4", properties = "") =>
  `CREATE TABLE ${name} (${column}, j INT) DISTRIBUTED BY HASH(k) ${rest} PROPERTIES("colocate_with"="g"${properties});\n`;

describe("parseCatalog", () => {
  before(loadSqlParser);

  for (const file of ["clean.sql", "pg_dump.sql", "mysqldump.sql"]) {
    it(`reads the same schema from ${file}, also with a byte order mark and CRLF`, () => {
      for (const ddl of [sample(file), `\ufeff${sample(file).replaceAll("\n", "\r\n")}`]) {
        const { tables, warnings } = read(ddl);
        assert.deepEqual(warnings, []);
        assert.deepEqual(tables.map(columnsOf), [
          ["id BIGINT NOT NULL", "customer INTEGER", "status VARCHAR(10) NOT NULL", "total DECIMAL(7, 2)"],
          ["id INTEGER NOT NULL", "email VARCHAR(40)", "joined TIMESTAMP"],
        ]);
        assert.deepEqual(
          tables.map((table) => table.keys),
          [[[0]], [[0], [1]]],
        );
        const parent = file === "pg_dump.sql" ? "public.customers" : "customers";
        assert.deepEqual(tables[0].foreignKeys, [{ columns: [1], parent, parentColumns: [0] }]);
        assert.match(checksOf(tables[0]).join("; "), /status.*'new'.* OR .*status.*'paid'.*; total >= .*0/);
      }
    });
  }

  it("reads Doris's SHOW CREATE TABLE as a client prints it", () => {
    const { tables, warnings } = read(sample("doris.txt"), "doris");
    assert.deepEqual(columnsOf(tables[0]), [
      "id BIGINT NOT NULL",
      "day DATE NOT NULL",
      "hits BIGINT",
      "tags MAP<VARCHAR(5), INTEGER ARRAY>",
    ]);
    assert.deepEqual(
      tables.map((table) => table.keys),
      [[[0, 1]], []],
    );
    assert.deepEqual(tables[1].placement, {
      kind: "hash",
      columns: [1],
      buckets: 8,
      group: "g",
      stable: true,
    });
    assert.deepEqual(warnings, []);
  });

  it("reads types under their many names", () => {
    const [table] = read(`CREATE TABLE p (a serial, b double precision, c char, d timestamp(3) with time zone,
      e int[], f jsonb, g interval day to second(2), h tinyint unsigned, i bigint unsigned, "J k" bool,)`).tables;
    assert.deepEqual(columnsOf(table), [
      ...[
        "a INTEGER NOT NULL",
        "b DOUBLE",
        "c CHAR(1)",
        "d TIMESTAMP",
        "e INTEGER ARRAY",
        "f JSONB",
        "g INTERVAL",
      ],
      ...["h SMALLINT", "i DECIMAL(20, 0)", "J k BOOLEAN"],
    ]);
    assert.deepEqual(checksOf(table), ["h >= 0", "h <= 255", "i >= 0", "i <= 18446744073709551615"]);
    assert.deepEqual(table.quotedNames, ["J k"]);
  });

  it("turns enums, domains and MATCH FULL into checks", () => {
    const [table] = read(`CREATE TYPE mood AS ENUM ('up', 'down');
      CREATE DOMAIN public.positive AS integer DEFAULT 1 NOT NULL CONSTRAINT c CHECK (VALUE > 0);
      CREATE TABLE p (m mood, n public.positive, UNIQUE (m, n), FOREIGN KEY (m, n) REFERENCES p (m, n) MATCH FULL)`).tables;
    assert.deepEqual(columnsOf(table), ["m VARCHAR", "n INTEGER NOT NULL"]);
    assert.match(
      checksOf(table).join("; "),
      /m = 'up'.* OR .*m = 'down'.*; n > 0; .*m IS NULL.*n IS NOT NULL/,
    );
  });

  it("applies later statements in order", () => {
    const { tables } =
      read(`CREATE TABLE p (z INT); DROP TABLE p; CREATE TEMP TABLE p (a INT NOT NULL, b INT, c INT)
      CREATE TABLE IF NOT EXISTS p (z INT); CREATE INDEX i ON p (a)
      ALTER TABLE p ALTER a DROP NOT NULL, ALTER COLUMN b SET NOT NULL, ALTER b TYPE text, ADD COLUMN d DATE UNIQUE,
        ADD CONSTRAINT n NOT NULL c, SET (fillfactor = 70)`);
    assert.deepEqual(tables.map(columnsOf), [
      ["a INTEGER", "b VARCHAR NOT NULL", "c INTEGER NOT NULL", "d DATE"],
    ]);
    assert.deepEqual(tables[0].keys, [[3]]);
  });

  it("resolves a foreign key in its own schema first", () => {
    const { tables } = read(
      "CREATE TABLE a.p (k INT PRIMARY KEY); CREATE TABLE b.p (k INT PRIMARY KEY REFERENCES p)",
    );
    assert.equal(tables[1].foreignKeys[0].parent, "b.p");
  });

  it("places tables at random unless told otherwise, and unsettles a whole group", () => {
    const { tables } =
      read(`CREATE TABLE p (k INT); CREATE TABLE q (k INT) DISTRIBUTED BY RANDOM BUCKETS AUTO;
      ${HASHED("r", "k VARCHAR(5)")} ${HASHED("s", "k STRING", "BUCKETS 4", ', "colocate_stable"="false"')}`);
    const unstable = { kind: "hash", columns: [0], buckets: 4, group: "g", stable: false };
    assert.deepEqual(
      tables.map((table) => table.placement),
      [{ kind: "random" }, { kind: "random" }, unstable, unstable],
    );
  });

  it("reads a materialized view before its table, with its own column names", () => {
    const { tables } =
      read(`CREATE MATERIALIZED VIEW v (k, n) REFRESH COMPLETE PROPERTIES("rewriteEnabled"="false")
      AS SELECT a, count(*) FROM p GROUP BY a; CREATE TABLE p (a INT); CREATE UNIQUE INDEX i ON v (k)`);
    assert.deepEqual(columnsOf(tables[1]), ["k INTEGER", "n BIGINT NOT NULL"]);
    assert.equal(tables[1].view?.rewriteEnabled, false);
  });

  const WARNED: [ddl: string, warning: RegExp][] = [
    [
      "CREATE TABLE p (a TEXT CHECK (a @@ 'x'))",
      /^the CHECK of p at line 1 is not honoured \(the function @@\)/,
    ],
    ["CREATE TABLE p (a INT CHECK (a > (SELECT 1)))", /CHECK .*subquery/],
    ["CREATE TABLE p (a INT CHECK (a > random()))", /CHECK .*volatile/],
    ["CREATE TABLE p (a TEXT); CREATE UNIQUE INDEX ON p (a) WHERE a @@ 'x'", /unique key of p/],
    ["CREATE TABLE p (a INT, EXCLUDE USING gist (a WITH &&))", /EXCLUDE/],
    ["CREATE TABLE p (a TEXT, b TEXT GENERATED ALWAYS AS (a @@ 'x') STORED)", /the expression of p.b/],
    ["CREATE TABLE p (a INT, PRIMARY KEY (a) NOT ENFORCED)", /NOT ENFORCED/],
    ["CREATE TABLE p (a INT); ALTER TABLE p ADD FOREIGN KEY (a) REFERENCES q (a)", /has no table q/],
    ["CREATE TABLE p (a INT PRIMARY KEY, b TEXT REFERENCES p)", /pairs VARCHAR with INTEGER/],
    [
      "CREATE TABLE p (a INT); /*!50003 CREATE*/ /*!50003 TRIGGER g BEFORE INSERT ON p FOR EACH ROW SET NEW.a = 1 */;",
      /trigger/,
    ],
    ["CREATE TABLE p (a INT); CREATE TRIGGER g BEFORE INSERT ON p EXECUTE FUNCTION f()", /trigger/],
    [
      "CREATE TABLE p (a INT); CREATE MATERIALIZED VIEW v AS SELECT avg(a) FROM p WITH NO DATA",
      /^v: .*left out/,
    ],
  ];
  for (const [ddl, warning] of WARNED) {
    it(`warns of ${ddl}`, () => {
      const { warnings } = read(ddl);
      assert.equal(warnings.length, 1);
      assert.match(warnings[0], warning);
    });
  }

  const WRONG: [marked: string, message: RegExp][] = [
    ["^CRATE TABLE p (a INT)", /syntax error at or near "CRATE"/],
    ["CREATE ^TABEL p (a INT)", /expected TABLE/],
    ["CREATE TABLE p (a INT\n  ^b INT)", /expected a constraint of column a, or a comma but found "b"/],
    ["CREATE TABLE p (a INT DEFAULT 0\n  ^b INT)", /expected a constraint of column a, or a comma/],
    ["CREATE TABLE p (a ^NOT NULL)", /expected a type/],
    ["CREATE TABLE p (a^)", /expected a type/],
    ["CREATE TABLE p (a ^VARCHAR(0))", /at least 1/],
    ["CREATE TABLE p (a INT) ^DISTRIBUTE BY HASH(a)", /expected a table option/],
    ["CREATE TABLE ^p ()", /no columns/],
    ["CREATE TABLE p (a INT, ^A INT)", /column A is defined twice/],
    ["CREATE TABLE p (a INT); CREATE TABLE ^P (a INT)", /table P is defined twice/],
    ["CREATE TABLE p (a INT, UNIQUE (^b))", /table p has no column b/],
    ["CREATE TABLE p (a INT PRIMARY KEY, PRIMARY KEY (^a))", /two primary keys/],
    ["CREATE TABLE p (a INT CHECK (^b > 0))", /unknown column b/],
    ["CREATE TABLE p (a INT REFERENCES ^q)", /unknown table q/],
    ["CREATE TABLE p (a INT REFERENCES ^p)", /no primary key/],
    ["CREATE TABLE p (a INT, b INT REFERENCES ^p (a, b))", /has 1 columns, but refers to 2/],
    ["ALTER TABLE ^p ADD UNIQUE (a)", /unknown table p/],
    ["CREATE TABLE p (a INT) DISTRIBUTED BY HASH(a) BUCKETS ^0", /positive integer/],
    ["CREATE TABLE p (a INT) DISTRIBUTED BY HASH(a, ^a)", /listed twice/],
    ['CREATE TABLE ^p (a INT) PROPERTIES("colocate_with"="g")', /no bucket columns/],
    [HASHED("^p", "k INT", "", ', "colocate_stable"="no"'), /"true" or "false"/],
    [HASHED("p", "k INT") + HASHED("^q", "k INT", "BUCKETS 8"), /number of buckets \(8 against 4\)/],
    [HASHED("p", "k INT") + HASHED("^q", "k BIGINT"), /bucket column types \(BIGINT against INTEGER\)/],
    [HASHED("p", "k INT") + HASHED("^q", "k INT").replace("(k)", "(k, j)"), /number of bucket columns/],
    [
      HASHED("p", "k INT") + HASHED("^q", "k INT", "BUCKETS 4", ', "replication_num"="1"'),
      /replica allocation/,
    ],
    ["CREATE TABLE p (a INT);\nCREATE MATERIALIZED VIEW v AS SELECT ^b FROM p", /unknown column b/],
    [
      "CREATE TABLE p (a INT);\nCREATE MATERIALIZED VIEW ^v AS SELECT avg(a) FROM p",
      /no re-aggregation rule/,
    ],
    ["CREATE TABLE p (a INT); CREATE MATERIALIZED VIEW ^v (x, y) AS SELECT a FROM p", /more columns/],
  ];
  for (const [marked, message] of WRONG) {
    it(`refuses ${JSON.stringify(marked)}`, () => assertErrorAt(marked, read, InputError, message));
  }

  it("names the DDL that it cannot follow", () => {
    assertErrorAt("CREATE TABLE p ^AS SELECT 1", read, UnsupportedError, /CREATE TABLE … AS/);
    assertErrorAt("CREATE TABLE p (^LIKE q)", read, UnsupportedError, /CREATE TABLE … LIKE/);
    assertErrorAt("CREATE TABLE p (a INT) ^INHERITS (q)", read, UnsupportedError, /INHERITS/);
    assertErrorAt(
      "CREATE TABLE p (a INT); ALTER TABLE p ^DROP CONSTRAINT c",
      read,
      UnsupportedError,
      /DROP CONSTRAINT/,
    );
    assertErrorAt("ALTER DOMAIN d ^ADD CHECK (VALUE > 0)", read, UnsupportedError, /ALTER DOMAIN/);
  });

  it("refuses a schema past the size limit", () => {
    assert.throws(() => read(" ".repeat(MAX_SCHEMA_CHARACTERS + 1)), /longer than/);
  });
});
