import assert from "node:assert/strict";
import initSqlJs from "sql.js";
import { EXAMPLES } from "./examples.js";
import { ask, printed, programOf, rounded, sorted } from "./support.js";

/** Runs a script on a SQLite that has none of relcheck's functions. */
async function runScript(script: string) {
  const database = new (await initSqlJs({ useOldExtensionFunctions: false })).Database();
  const results = database.exec(script.replace(/^\..*$/gm, ""));
  database.close();
  return results[1]?.values ?? [];
}

for (const [topic, examples] of Object.entries(EXAMPLES)) {
  describe(`the oracle on ${topic}`, () => {
    for (const [sql, expected, dialect] of examples) {
      it(`${sql.slice(0, 110)} (${dialect ?? "standard"})`, async () => {
        const program = await programOf(sql, dialect);
        const { rows, script } = await ask(program);
        const output = rows.map((row) => row.slice(0, program.output.length));
        assert.deepEqual(program.order.length > 0 ? output : sorted(output), expected);
        assert.deepEqual(rounded(await runScript(script)), printed(program, rows));
      });
    }
  });
}
