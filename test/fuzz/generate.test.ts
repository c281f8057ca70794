import assert from "node:assert/strict";
import fc from "fast-check";
import {
  arbitraryCases,
  generateCase,
  generateCases,
  optionsOf,
  schemaOfCatalog,
  smallerCases,
  type DrawnCase,
  type GeneratedCase,
  type GeneratorOptions,
} from "../../harness/fuzz/generate/index.js";
import { FEATURES, featuresIn, type FeatureName } from "../../harness/fuzz/generate/features.js";
import { shapeSuggestedBy } from "../../harness/fuzz/generate/shapes.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { InputError, LocatedError } from "../../spec/model/errors.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

function take(count: number, options: GeneratorOptions = {}, seed = 1): DrawnCase[] {
  const stream = generateCases({ ...options, seed });
  return Array.from({ length: count }, () => stream.next().value);
}

function bind({ schema, sql, dialect }: GeneratedCase) {
  return parseStatement(sql, parseCatalog(schema, DIALECTS[dialect]), DIALECTS[dialect]);
}

function binds(generated: GeneratedCase): boolean {
  try {
    return Boolean(bind(generated));
  } catch (error) {
    if (error instanceof LocatedError) return false;
    throw error;
  }
}

const share = (cases: readonly GeneratedCase[], test: (generated: GeneratedCase) => boolean) =>
  cases.filter(test).length / cases.length;

describe("the query generator", () => {
  before(loadSqlParser);

  it("gives the same cases for one seed, and others for another", () => {
    assert.deepEqual(take(20), take(20));
    assert.notDeepEqual(take(20), take(20, {}, 2));
  });

  it("gives queries that bind, with every operator and join type of SQL", () => {
    const cases = take(250);
    assert.ok(share(cases, binds) > 0.99);
    const nodes = cases.filter(binds).flatMap((generated) => nodesOf(bind(generated).plan));
    const seen = new Set(nodes.map((node) => (node.kind === "join" ? node.joinType : node.kind)));
    const wanted = "scan values filter project aggregate window setOp sort inner left right full semi anti";
    assert.deepEqual(
      wanted.split(" ").filter((kind) => !seen.has(kind as never)),
      [],
    );
  });

  it("gives dense queries that bind, with several times as many computed values", () => {
    const [plain, dense] = [undefined, "dense" as const].map((style) => take(80, { portable: true, style }));
    assert.ok(share(dense, binds) > 0.97);
    const computed = (cases: GeneratedCase[]) =>
      cases.flatMap(({ sql }) => sql.match(/ [-+*/] |CASE|CAST/g) ?? []).length;
    assert.ok(computed(dense) > 2 * computed(plain), `${computed(dense)} against ${computed(plain)}`);
  });

  it("leaves the reference planner's own syntax out of portable SQL", () => {
    const own = ({ schema, sql }: GeneratedCase) =>
      /DISTRIBUTED|^SET |\/\*\+|SEMI|ANTI|DISTINCTCOUNT/.test(sql) || /DISTRIBUTED/.test(schema);
    assert.equal(share(take(150, { portable: true }), own), 0);
    assert.ok(share(take(50), own) > 0.5);
  });

  it("never takes an option that is to be avoided", () => {
    const full = ({ sql }: GeneratedCase) => sql.includes("FULL JOIN");
    assert.ok(share(take(200), full) > 0);
    assert.equal(share(take(200, { avoid: ["join:full"] }), full), 0);
  });

  it("aims at the operators that a rule's name mentions, up to its result", () => {
    const sortedExcept = ({ sql }: GeneratedCase) => /EXCEPT.*(ORDER BY|LIMIT|OFFSET)/.test(sql);
    assert.ok(share(take(100, { rule: "SORT_MINUS_TRANSPOSE" }), sortedExcept) > 0.5);
    assert.ok(share(take(100), sortedExcept) < 0.2);
    assert.deepEqual(shapeSuggestedBy("FilterIntersectToJoin")?.spine, ["filter", "intersect"]);
    assert.equal(shapeSuggestedBy("Rule42"), undefined);
  });

  it("keeps most of a query's outline when it follows that query's recipe", () => {
    const overlap = (a: DrawnCase, b: DrawnCase) =>
      optionsOf(a.recipe).filter((option) => optionsOf(b.recipe).includes(option)).length /
      optionsOf(a.recipe).length;
    const mean = (followed: boolean) =>
      take(40)
        .map((parent, seed) => overlap(parent, generateCase(seed, followed ? { recipe: parent.recipe } : {})))
        .reduce((sum, value) => sum + value) / 40;
    assert.ok(mean(true) > mean(false) + 0.15);
  });

  it("queries a user's tables, whatever their names, and passes their DDL on unchanged", () => {
    const ddl = `CREATE TABLE shop."Order ""Lines""" ("select" INT PRIMARY KEY, "a b" VARCHAR(5), user INT, doc JSON);
      CREATE TABLE shop.item (n BIGINT REFERENCES shop."Order ""Lines""" ("select"), day DATE, ok BOOLEAN);`;
    const schema = schemaOfCatalog(parseCatalog(ddl, DIALECTS.standard), ddl);
    const cases = take(60, { schema, portable: true });
    assert.ok(share(cases, binds) > 0.98);
    assert.equal(
      share(cases, (generated) => generated.schema === ddl && !generated.sql.includes("doc")),
      1,
    );
    assert.ok([...smallerCases(cases[0])].every((smaller) => smaller.schema === ddl));
  });

  it("refuses a schema with no column that it can use", () => {
    const ddl = "CREATE TABLE t (doc JSON);";
    assert.throws(() => schemaOfCatalog(parseCatalog(ddl, DIALECTS.standard), ddl), InputError);
  });
});

describe("shrinking a generated case", () => {
  before(loadSqlParser);

  it("offers only shorter cases, nearly all of them valid", () => {
    const pairs = take(8).flatMap((parent) =>
      [...smallerCases(parent)].map((smaller) => ({ parent, smaller })),
    );
    const size = ({ schema, sql }: GeneratedCase) => schema.length + sql.length;
    assert.ok(pairs.every(({ parent, smaller }) => size(smaller) < size(parent)));
    assert.ok(
      share(
        pairs.map(({ smaller }) => smaller),
        binds,
      ) > 0.85,
    );
  });

  for (const [construct, longest] of [
    ["FULL JOIN", 70],
    ["EXCEPT ALL", 70],
    ["FILTER (WHERE", 70],
    ["GROUPING SETS", 75],
    [" OVER (", 70],
    ["EXISTS (", 85],
  ] as const) {
    it(`keeps ${construct.trim()} and little else`, () => {
      const property = fc.property(
        arbitraryCases(),
        (generated) => !(generated.sql.includes(construct) && binds(generated)),
      );
      const { schema, sql } = fc.check(property, { seed: 1, numRuns: 500 }).counterexample![0];
      assert.ok(sql.length <= longest, sql);
      assert.ok(schema.length <= 75, schema);
    });
  }
});

describe("generated features", () => {
  before(loadSqlParser);

  const DIALECT_OF = { groupConcat: "mysql", aliasInOrder: "mysql" };

  for (const name of Object.keys(FEATURES) as FeatureName[]) {
    it(`include ${name}, in queries that bind`, () => {
      const dialect = DIALECT_OF[name as keyof typeof DIALECT_OF];
      const cases = take(8, { portable: true, dialect, features: [name], featureShare: 1 });
      const having = cases.filter((generated) => featuresIn(generated, [name]).length > 0);
      assert.ok(having.length >= 3, `${having.length} of 8`);
      for (const generated of having) assert.ok(binds(generated), generated.sql);
    });
  }

  it("are in no query unless the optimizer names them", () => {
    const all = Object.keys(FEATURES) as FeatureName[];
    assert.deepEqual(
      take(150, { portable: true }).flatMap((generated) => featuresIn(generated, all)),
      [],
    );
  });

  it("add no view or type to a user's schema", () => {
    const ddl = "CREATE TABLE t (a INT);";
    const schema = schemaOfCatalog(parseCatalog(ddl, DIALECTS.standard), ddl);
    const cases = take(20, { schema, features: ["views", "structs", "md5"], featureShare: 1 });
    assert.ok(cases.every((generated) => generated.schema === ddl && !generated.sql.includes("pair")));
  });

  for (const [name, longest] of [
    ["views", 130],
    ["unnest", 260],
  ] as const) {
    it(`shrink to ${name} and little else`, () => {
      const property = fc.property(
        arbitraryCases({ portable: true, features: [name], featureShare: 1 }),
        (generated) => !(featuresIn(generated, [name]).length > 0 && binds(generated)),
      );
      const { schema, sql } = fc.check(property, { seed: 1 }).counterexample![0];
      assert.ok(schema.length + sql.length <= longest, `${schema} ${sql}`);
    });
  }
});
