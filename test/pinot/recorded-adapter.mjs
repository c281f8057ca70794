// An adapter that gives the answers in a file: `recorded-adapter.mjs FILE`.
// With a command after the file, it asks that command instead, and writes the file anew.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [file, ...command] = process.argv.slice(2);

/** Of all that the Pinot adapter reads of a request. */
function keyOf({ sql, explain, options, rules, skipRules, steps, data, workers, tables }) {
  const stored = tables.map(({ name, columns, placement }) => [
    name,
    columns.map((column) => [column.name, column.type, column.nullable]),
    [placement?.columns, placement?.buckets, placement?.group],
  ]);
  const asked = JSON.stringify([sql, explain, options, rules, skipRules, steps, data, workers, stored]);
  return createHash("sha256").update(asked).digest("hex").slice(0, 12);
}

const live =
  command.length > 0 && spawn(command[0], command.slice(1), { stdio: ["pipe", "pipe", "inherit"] });
const liveLines = live && createInterface({ input: live.stdout })[Symbol.asyncIterator]();
const next = async () => JSON.parse((await liveLines.next()).value);

const [hello, ...exchanges] = live
  ? [await next()]
  : readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
console.log(JSON.stringify(hello));
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const key = keyOf(request);
  if (live && !exchanges.some((exchange) => exchange.key === key)) {
    live.stdin.write(`${line}\n`);
    exchanges.push({ key, sql: request.sql, response: { ...(await next()), id: undefined } });
    writeFileSync(file, [hello, ...exchanges].map((each) => `${JSON.stringify(each)}\n`).join(""));
  }
  const response = exchanges.find((exchange) => exchange.key === key)?.response;
  const unknown = { error: "this request was not recorded; see test/pinot/live.ci.ts" };
  console.log(JSON.stringify({ ...(response ?? unknown), id: request.id }));
}
if (live) live.stdin.end();
