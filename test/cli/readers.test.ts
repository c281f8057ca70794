import assert from "node:assert/strict";
import fc from "fast-check";
import { readFixtures } from "../../harness/cases/fixtures.js";
import { readPairs } from "../../harness/cases/pairs.js";
import { mergeReports } from "../../harness/app/commands/merge.js";
import { decode } from "../../harness/io/encoding.js";
import { validated } from "../../harness/io/formats.js";
import { parseJson } from "../../harness/io/json.js";
import { readBaseline } from "../../harness/app/run/baseline.js";
import { InputError, located } from "../../spec/model/errors.js";

const schema = { text: "ddl" };
const fixtures = (text: string) => readFixtures({ file: "f.json", text }, schema);
const pairs = (text: string) => readPairs({ file: "p.jsonl", text });
const PAIR = `{"id": "p", "schema": "s", "left": "l", "right": "r", "expect": "passed", "witness": "w"}`;

function faultOf(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    assert.ok(error instanceof InputError, String(error));
    return error.describe();
  }
  assert.fail("the text was accepted");
}

describe("the fixture reader", () => {
  it("numbers cases in the order of the file, with their lines, past comments and trailing commas", () => {
    const text = `// goldens
      { "b": { "queries": [
          { "sql": "q0", "output": ["x", "\\n"], "notes": "n" }, /* next */
          { "sql": "q1", "ignored": true },
        ], "dialect": "doris" },
        "1": { "ignored": true, "queries": [{ "sql": "q2" }] },
        "__proto__": { "queries": [{ "sql": "q3", "output": [], "description": null }] },
      }`;
    const read = fixtures(text);
    assert.deepEqual(
      read.map(({ id, line, kind }) => `${id} ${line} ${kind}`),
      ["b[0] 3 fixture", "b[1] 4 settled", "1[0] 6 settled", "__proto__[0] 7 fixture"],
    );
    assert.deepEqual(
      read.flatMap((each) => (each.kind === "fixture" ? [[each.output, each.dialect]] : [])),
      [
        ["x\n", "doris"],
        [undefined, undefined],
      ],
    );
  });

  const faults: [string, RegExp][] = [
    [" // nothing\n", /^f.json: the file is empty/],
    [`{"g": {"queries": [\n{"sql": "q" "output": []}]}}`, /^f.json:2:13: invalid JSON: a comma is expected/],
    [`{"g": {"queries": [\n{"query": "q"}]}}`, /^f.json:2:1: .*g.queries\[0\] lacks "sql"/],
    [
      `{"a/b": {"queries": [{"sql": "q",\n"output": [1]}]}}`,
      /^f.json:2:12: .*a\/b.queries\[0\].output\[0\] must be a string/,
    ],
    [
      `{"g": {"queries": [],\n"dialect": "oracle"}}`,
      /^f.json:2:12: .*must be one of standard, calcite, pinot, mysql, doris/,
    ],
    [`{"g": {"queries": []},\n"g": {"queries": []}}`, /^f.json:2:1: the key "g" is repeated/],
    [
      `{"g": {"schema": "absent.sql", "queries": [{"sql": "q"}]}}`,
      /^f.json:1:18: the schema absent.sql: .*no such file/,
    ],
    ["```json\n{}\n```", /^f.json:1:1: .*Markdown fence/],
    ["[]", /the value must be an object/],
    ["[".repeat(100_000), /^f.json:1:1001: JSON is nested deeper than the limit of 1000/],
    ["[}".repeat(100_000), /nested deeper/],
  ];
  for (const [text, fault] of faults) {
    it(`refuses with ${fault}`, () =>
      assert.match(
        faultOf(() => fixtures(text)),
        fault,
      ));
  }
});

describe("the pairs reader", () => {
  it("keeps only the format's keys", () => {
    assert.doesNotMatch(JSON.stringify(pairs(PAIR)), /witness/);
    assert.equal(pairs(PAIR)[0].expect, "passed");
  });

  it("reads past blank lines and comments, and a pair that spans lines", () => {
    const text = `// two\n\n${PAIR}\n\n${JSON.stringify({ ...JSON.parse(PAIR), id: 7 }, null, 2)}\n// end`;
    assert.deepEqual(
      pairs(text).map(({ id, line }) => [id, line]),
      [
        ["p", 3],
        ["7", 5],
      ],
    );
  });

  it("reads an array of pairs, and names in any letter case", () => {
    const loud = PAIR.replace('"passed"', '"REFUTED", "dialect": " Doris"');
    const read = pairs(`[\n${PAIR},\n${loud}\n]`).map(({ line, expect, dialect }) => [line, expect, dialect]);
    assert.deepEqual(read, [
      [2, "passed", undefined],
      [3, "refuted", "doris"],
    ]);
    assert.match(
      faultOf(() => pairs(`[${PAIR},\n{}]`)),
      /^p.jsonl:2:1: .*\[1\] lacks "id"/,
    );
  });

  it("names the line at fault", () => {
    assert.match(
      faultOf(() => pairs(`${PAIR}\n{"id": "x", "left": "l"}`)),
      /^p.jsonl:2:1: .*lacks "right"/,
    );
    assert.match(
      faultOf(() => pairs(`${PAIR}\n{"id": "x", "left\n${PAIR}`)),
      /^p.jsonl:2:\d+: invalid JSON/,
    );
    assert.match(
      faultOf(() => pairs(`${PAIR}\n{"id": "x"\n${PAIR}`)),
      /^p.jsonl:2:\d+: invalid JSON/,
    );
    assert.match(
      faultOf(() => pairs(`${PAIR}\nnonsense\n${PAIR}`)),
      /^p.jsonl:2:1: invalid JSON/,
    );
    assert.match(
      faultOf(() => pairs(`{"id": "x", "left": "l", "right": "r"}`)),
      /^p.jsonl:1: .*--schema/,
    );
  });
});

describe("every reader, on mutated input", () => {
  const result = { id: "x", verdict: "passed", databases: 1, ms: 1, key: "k" };
  const entry = { key: "k", id: "x", verdict: "refuted", reason: "r" };
  const table = { name: "t", columns: ["a"], rows: [[1]], relevant: [0] };
  const witness = {
    formatVersion: 1,
    case: { kind: "fixture", id: "x", schema, sql: "q" },
    tables: [table],
    trial: { seed: 1, workers: 1 },
  };
  const report = {
    formatVersion: 1,
    command: "equiv",
    seed: 1,
    optimizer: "o",
    shard: { index: 1, count: 2 },
    results: [result],
    unseen: [entry],
  };
  const readers: Record<string, [sample: string, read: (text: string) => unknown]> = {
    fixture: [
      `{"g": {"dialect": "pinot", "queries": [{"sql": "q", "output": ["a"], "ignored": false}]}}`,
      fixtures,
    ],
    pairs: [`${PAIR}\n${PAIR}\n`, pairs],
    baseline: [
      JSON.stringify({ formatVersion: 1, entries: [entry] }),
      (text) => readBaseline({ file: "b", text }),
    ],
    config: [
      `{"seed": 1, "verify": {"files": ["a"]}}`,
      (text) => validated(parseJson({ file: "c", text }), "config"),
    ],
    witness: [JSON.stringify(witness), (text) => validated(parseJson({ file: "w", text }), "witness")],
    report: [JSON.stringify(report), (text) => mergeReports([{ file: "r", text }])],
  };
  const pieces = [...'{}[],:"\\/*\n\0-1 é', "null", "[]", "{}", "1e999", '""', "//", "\\u12", ""];
  const mutations = fc.array(fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom(...pieces)), {
    minLength: 1,
    maxLength: 3,
  });

  for (const [name, [sample, read]] of Object.entries(readers)) {
    it(`${name} gives a result or a located error`, () => {
      assert.ok(read(sample));
      let refused = 0;
      const property = fc.property(mutations, (edits) => {
        let bytes = Buffer.from(sample);
        for (const [where, cut, piece] of edits) {
          const at = where % (bytes.length + 1);
          bytes = Buffer.concat([bytes.subarray(0, at), Buffer.from(piece), bytes.subarray(at + cut)]);
        }
        try {
          read(located({ file: name }, () => decode(bytes)).text);
        } catch (error) {
          assert.ok(error instanceof InputError && error.position.file !== undefined, String(error));
          assert.doesNotMatch(error.describe(), /undefined/);
          refused++;
        }
      });
      fc.assert(property, { seed: 7, numRuns: 400 });
      assert.ok(refused > 0 && refused < 400);
    });
  }
});
