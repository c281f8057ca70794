// A user's program, which calls every export of the library.
import assert from "node:assert/strict";
import {
  allOf,
  call,
  checkRewrite,
  columnsOf,
  conjuncts,
  defineRule,
  describeFixtures,
  exitStatus,
  formatReport,
  fuzzRule,
  InputError,
  literal,
  newColumn,
  nodesOf,
  nullableColumns,
  outputOf,
  ref,
  substitute,
  verifyFixtures,
} from "relcheck";

const schema = "CREATE TABLE t (a INTEGER)";
const options = { seed: 3, databases: 100, jobs: 1, timeoutSeconds: 100 };

const result = await checkRewrite(
  { schema, left: "SELECT COUNT(a) FROM t", right: "SELECT COUNT(*) FROM t" },
  options,
);
assert.deepEqual([result.verdict, result.witness.confirmedBy], ["refuted", "sqlite"]);
assert.deepEqual(
  [result.witness.tables[0].rows, result.witness.left, result.witness.right],
  [[[null]], [[0]], [[1]]],
);
await assert.rejects(
  checkRewrite({ schema, left: "SELECT nope FROM t", right: "SELECT a FROM t" }),
  (error) => error instanceof InputError && error.describe().includes("nope"),
);

const report = await verifyFixtures(["plans.json"], options);
assert.equal(exitStatus(report), 0);
assert.match(formatReport(report), /^passed +plain\[0\]/m);

const tests = [];
const it = Object.assign((title, body) => tests.push(body), { skip: () => {} });
describeFixtures(["plans.json"], options, { describe: (title, body) => body(), it });
assert.equal(tests.length, 3);
for (const test of tests) await test.call({ timeout: () => {} });

// Wrong: it keeps only the terms of a condition that read no nullable column.
const rule = defineRule({
  name: "FilterForgetsNullable",
  match: (plan) => (plan.kind === "filter" ? plan : undefined),
  when: {
    readsNullable: ({ input, predicate }) =>
      columnsOf(predicate).some((id) => nullableColumns(input).has(id)),
  },
  rewrite: (filter, { dialect }) => {
    const [first] = outputOf(filter);
    const other = newColumn("other", first.type);
    const test = substitute(call("is_null", [ref(first)], dialect), new Map([[first.id, ref(other)]]));
    assert.deepEqual(
      [columnsOf(test), literal(1, first.type).value, nodesOf(filter)[0]],
      [[other.id], 1, filter],
    );
    const nullable = nullableColumns(filter.input);
    const kept = conjuncts(filter.predicate).filter(
      (term) => !columnsOf(term).some((id) => nullable.has(id)),
    );
    return { ...filter, predicate: allOf(kept) };
  },
});
const fuzzed = await fuzzRule(rule, { ...options, queries: 8, schema });
assert.deepEqual([fuzzed.results[0].verdict, fuzzed.results[0].rule], ["refuted", rule.name]);
