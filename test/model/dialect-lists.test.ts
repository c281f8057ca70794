import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { DIALECTS } from "../../spec/model/dialect.js";

const FOLDER = new URL("../../spec/schemas/", import.meta.url);

it("the JSON schemas list the dialects of the table", () => {
  const lists: [string, unknown[]][] = [];
  for (const file of readdirSync(FOLDER)) {
    JSON.parse(readFileSync(new URL(file, FOLDER), "utf8"), (key, value) => {
      if (key === "enum" && value.includes("standard")) lists.push([file, value.filter(Boolean)]);
      return value;
    });
  }
  assert.ok(lists.length > 0);
  for (const [file, names] of lists) assert.deepEqual(names, Object.keys(DIALECTS), file);
});
