import assert from "node:assert/strict";
import fc from "fast-check";
import { withGoldens } from "../../harness/cases/golden-edit.js";
import { parseJson } from "../../harness/io/json.js";

const fileOf = (query: string) => `{"g": {"queries": [\n  {\n    ${query}\n  }\n]}}`;
const update = (text: string, golden: string) => withGoldens(text, [{ group: "g", index: 0, text: golden }]);
const goldenOf = (text: string) =>
  [(parseJson({ text }).value as never)["g"]["queries"][0]["output"]].flat().join("");

describe("rewriting a golden", () => {
  it("fills in a missing one, laid out like its neighbours", () => {
    assert.equal(
      update(fileOf(`"sql": "q"`), "Plan\nA\n  B\n"),
      fileOf(
        `"sql": "q",\n    "output": [\n      "Plan",\n      "\\nA",\n      "\\n  B",\n      "\\n"\n    ]`,
      ),
    );
  });

  it("keeps tabs, CRLF and a trailing comma", () => {
    const before = `{"g": {"queries": [\r\n\t{\r\n\t\t"sql": "q",\r\n\t}]}}`;
    const after = `{"g": {"queries": [\r\n\t{\r\n\t\t"sql": "q",\r\n\t\t"output": [\r\n\t\t\t"A",\r\n\t\t\t"\\n"\r\n\t\t],\r\n\t}]}}`;
    assert.equal(update(before, "A\n"), after);
  });

  it("stays on one line in a file of one line", () => {
    assert.equal(
      update(`{"g":{"queries":[{"sql":"q","output":null}]}}`, "A\n"),
      `{"g":{"queries":[{"sql":"q","output":["A", "\\n"]}]}}`,
    );
  });

  it("keeps a golden that is one string as one string", () => {
    assert.equal(update(fileOf(`"output": "old"`), "A\nB\n"), fileOf(`"output": "A\\nB\\n"`));
  });

  it("keeps the comments among the lines that it removes", () => {
    const before = fileOf(`"output": ["A", /* x, y */ "\\nB" // z\n, "\\nC", "\\n"]`);
    const after = update(before, "A\n");
    assert.equal(goldenOf(after), "A\n");
    assert.match(after, /\/\* x, y \*\/[^]*\/\/ z\n/);
    assert.match(
      update(fileOf(`"output": [ /* soon */ ]`), "A\n"),
      /\["A", "\\n" \/\* soon \*\/ \]|"A",[^]*soon/,
    );
  });

  it("keeps the file's escapes and its way of ending lines", () => {
    const before = fileOf(`"output": ["x\\u003d1\\n", "y\\n"]`);
    assert.equal(
      update(before, "x=2\nz=3\ny\n"),
      fileOf(`"output": ["x\\u003d2\\n", "z\\u003d3\\n", "y\\n"]`),
    );
  });

  const line = fc.stringMatching(/^[ab "\\∞]{1,4}$/);
  const golden = fc.array(line, { minLength: 1, maxLength: 5 }).map((lines) => `${lines.join("\n")}\n`);

  it("restores a file to the byte after any one character was changed, added or removed", () => {
    const damage = fc.tuple(golden, fc.nat(), fc.nat(), fc.nat(1), fc.constantFrom("", "a", "X"));
    fc.assert(
      fc.property(damage, ([text, which, where, cut, added]) => {
        const original = update(fileOf(`"sql": "q"`), text);
        const parts = text.split(/(?=\n)/);
        const part = parts[which % parts.length];
        const at = where % part.length;
        parts[which % parts.length] = part.slice(0, at) + added + part.slice(at + cut);
        const elements = parts.map((each) => `\n      ${JSON.stringify(each)}`).join(",");
        assert.equal(update(fileOf(`"sql": "q",\n    "output": [${elements}\n    ]`), text), original);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it("turns any golden, however it is cut, into any other", () => {
    const parts = fc.array(fc.stringMatching(/^[ab\n]{0,3}$/), { maxLength: 5 });
    fc.assert(
      fc.property(parts, golden, (old, fresh) => {
        const elements = old.map((part) => `${JSON.stringify(part)} /* c */`).join(",");
        const after = update(fileOf(`"output": [${elements}], "sql": "q"`), fresh);
        assert.equal(goldenOf(after), fresh);
        assert.equal(after.split("/* c */").length - 1, old.length);
      }),
      { seed: 2, numRuns: 1000 },
    );
  });
});
