/** A baseline knows a case by its content, so that adding or moving others does not disturb it. */
import { createHash } from "node:crypto";
import type { Case } from "./case.js";

export function digest(content: unknown): string {
  return createHash("sha256").update(JSON.stringify(content)).digest("hex").slice(0, 16);
}

function texts(testCase: Case): readonly (string | undefined)[] {
  switch (testCase.kind) {
    case "pair":
      return [testCase.left.text, testCase.right.text];
    case "fixture":
      return [testCase.sql, testCase.output, testCase.expectedException, testCase.mutant];
    case "pinot-audit":
      return [testCase.sql, testCase.plan];
    case "settled":
      return [testCase.id];
  }
}

/** A schema file is left out: it is shared, and a new table must not change every key. */
export function caseKey(testCase: Case): string {
  const ownSchema = testCase.kind !== "settled" && testCase.schema.file === undefined;
  const dialect = testCase.kind === "settled" ? undefined : testCase.dialect;
  const parts = [...texts(testCase), ownSchema ? testCase.schema.text : undefined, dialect];
  return digest([testCase.kind, ...parts.map((text) => text?.replaceAll("\r\n", "\n").trim())]);
}
