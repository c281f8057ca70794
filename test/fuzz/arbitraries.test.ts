import assert from "node:assert/strict";
import fc from "fast-check";
import initSqlJs from "sql.js";
import {
  arbitraryCase,
  arbitraryDatabase,
  arbitraryQuery,
  arbitrarySchema,
} from "../../harness/arbitraries.js";
import { InputError } from "../../harness/index.js";

const SCHEMA = `
  CREATE TABLE shop (id INT PRIMARY KEY, name VARCHAR(5) NOT NULL UNIQUE);
  CREATE TABLE sale (shop INT REFERENCES shop (id), units INT NOT NULL CHECK (units > 2));`;
const { Database } = await initSqlJs({ useOldExtensionFunctions: false });

/** SQLite holds the constraints, and throws where one is broken. */
function load(schema: string, inserts = "") {
  const database = new Database();
  try {
    database.exec(`PRAGMA foreign_keys = ON; ${schema} ${inserts}`);
  } finally {
    database.close();
  }
}

/** The smallest value for which `wanted` holds. `check` sees every value on the way. */
function smallest<T>(
  arbitrary: fc.Arbitrary<T>,
  wanted: (value: T) => boolean,
  check = (value: T) => void value,
): T {
  const faults: unknown[] = [];
  const property = fc.property(arbitrary, (value) => {
    try {
      check(value);
    } catch (error) {
      faults.push(error);
    }
    return !wanted(value);
  });
  const { counterexample, numShrinks } = fc.check(property, { seed: 1, numRuns: 300 });
  assert.deepEqual(faults, []);
  assert.ok(numShrinks > 0);
  return counterexample![0];
}

describe("the arbitraries", () => {
  it("shrink a schema, and keep each foreign key's parent", () => {
    const schema = smallest(arbitrarySchema(), (ddl) => ddl.includes("FOREIGN KEY"), load);
    assert.match(
      schema,
      /^CREATE TABLE t\d \(id INTEGER, PRIMARY KEY \(id\)\);\nCREATE TABLE t\d \(a INTEGER, FOREIGN[^\n]*$/,
    );
  });

  it("shrink a query over a given schema", () => {
    const sql = smallest(arbitraryQuery(SCHEMA), (query) => query.includes("LEFT JOIN"));
    assert.ok(sql.length < 75 && /shop|sale/.test(sql), sql);
  });

  it("give a limit that can cut between ties only when asked, even while shrinking", () => {
    const limited = (query: string) => /^SELECT \w+\.\w+[, ].*LIMIT [1-9]$/.test(query);
    assert.match(smallest(arbitraryQuery(SCHEMA), limited), /ORDER BY/);
    assert.doesNotMatch(smallest(arbitraryQuery(SCHEMA, { ambiguous: true }), limited), /ORDER BY/);
  });

  it("shrink a database within its constraints", () => {
    const { tables } = smallest(
      arbitraryDatabase(SCHEMA),
      (database) => database.tables[1].rows.some(([shop]) => shop !== null),
      ({ inserts }) => load(SCHEMA, inserts),
    );
    assert.deepEqual(
      tables.map(({ name, rows }) => [name, rows.length]),
      [
        ["shop", 1],
        ["sale", 1],
      ],
    );
  });

  it("shrink a schema, a query and its rows together", () => {
    const rowsOf = ({ database }: { database: { tables: readonly { rows: readonly unknown[] }[] } }) =>
      database.tables.flatMap(({ rows }) => rows).length;
    const found = smallest(
      arbitraryCase(),
      (each) => each.sql.includes("EXCEPT") && rowsOf(each) >= 2,
      ({ schema, database }) => load(schema, database.inserts.replace(/\b(DATE|TIMESTAMP) '/g, "'")),
    );
    assert.equal(rowsOf(found), 2);
    assert.ok(found.sql.length < 80 && found.schema.length < 110, found.schema + found.sql);
  });

  it("refuse a wrong schema or dialect at once", () => {
    assert.throws(() => arbitraryQuery("CREATE TABLE t (a INT,, b)"), InputError);
    assert.throws(() => arbitraryDatabase(SCHEMA, { dialect: "oracle" as never }), /no dialect named oracle/);
  });
});
