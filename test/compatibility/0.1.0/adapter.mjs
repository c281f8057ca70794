// An adapter of protocol version 1, which fails on a request that lacks a field of that version.
// It answers with SQL, and one of its rules is wrong. With --execute it answers with rows, and ignores DISTINCT.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";

const RULES = {
  dropZero: (sql) => sql.replace(" + 0", ""),
  dropSelfEquality: (sql) => sql.replace(" WHERE a = a", ""),
};
const executes = process.argv.includes("--execute");

function answer({ sql, schema, tables, dialect, options, rules, skipRules, steps, data }) {
  assert.deepEqual([typeof schema, typeof dialect, typeof steps], ["string", "string", "boolean"]);
  assert.deepEqual([options.level ?? "2", tables[0].keys], ["2", [[0]]]);
  assert.deepEqual([tables[0].columns[1].name, tables[0].columns[1].nullable], ["a", true]);
  if (executes) return { rows: data[tables.findIndex(({ name }) => name === "wide")] };
  if (sql.includes("wide")) return { unsupported: "wide tables" };
  const fired = [];
  let text = sql;
  for (const rule of (rules ?? Object.keys(RULES)).filter((name) => !skipRules.includes(name))) {
    if (RULES[rule](text) !== text) fired.push({ rule, sql: (text = RULES[rule](text)) });
  }
  return { sql: text, initial: { sql }, steps: fired };
}

const abilities = executes ? { executes } : { rules: Object.keys(RULES), golden: "sql" };
console.log(JSON.stringify({ protocol: 1, name: "acme 1.0", dialect: "standard", ...abilities }));
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }));
}
