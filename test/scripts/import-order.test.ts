import assert from "node:assert/strict";
import { ESLint } from "eslint";

async function objections(filePath: string, text: string) {
  const [{ messages }] = await new ESLint().lintText(text, { filePath });
  return messages.filter(({ ruleId }) => ruleId === "relcheck/import-order").map(({ message }) => message);
}

describe("the order of folders", () => {
  const forbidden = [
    ["spec/model/x.ts", 'import "../program/program.js";'],
    ["spec/readers/sql/text/x.ts", 'export * from "../index.js";'],
    ["harness/io/x.ts", 'export type { Case } from "../cases/case.js";'],
    ["harness/fuzz/generate/x.ts", 'await import("../campaign.js");'],
    ["harness/fuzz/x.ts", 'export type T = import("../app/run/command.js").Run;'],
    ["harness/verifier/x.ts", 'import "../../reference-impl/executor/index.js";'],
    ["oracle/x.ts", 'import "../reference-impl/executor/index.js";'],
    ["harness/unlisted/x.ts", 'import "../io/files.js";'],
  ];
  for (const [file, text] of forbidden) {
    it(`refuses ${text} in ${file}`, async () => assert.equal((await objections(file, text)).length, 1));
  }

  it("allows an import of an earlier folder", async () => {
    assert.deepEqual(await objections("harness/cases/x.ts", 'import "../io/files.js";'), []);
  });
});
