import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { check } from "./support.js";

/** Each file holds cases, `== name`, and each case plans, `-- verdict: query`. They are written, not recorded. */
const FOLDER = new URL("fixtures/", import.meta.url);

for (const file of readdirSync(FOLDER)) {
  describe(`Doris's plans: ${file}`, () => {
    for (const section of readFileSync(new URL(file, FOLDER), "utf8").split(/^== /m).slice(1)) {
      const [name, ...plans] = section.split(/^-- /m);
      it(`passes ${name.trim()}, and refutes its wrong twin`, async () => {
        const verdicts = new Set();
        for (const text of plans) {
          const [, expected, sql, plan] = /^(\w+): (.*)\n([^]*)$/.exec(text)!;
          const { verdict, reason } = await check(sql, plan);
          assert.equal(verdict, expected, `${reason}\n${plan}`);
          verdicts.add(verdict);
        }
        assert.deepEqual([...verdicts], ["passed", "refuted"]);
      });
    }
  });
}
