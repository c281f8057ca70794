import fc from "fast-check";
import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { renderCase, renderHtml, renderPretty, renderSummary } from "../../reports/index.js";
import { lineDiff } from "../../reports/parts/line-diff.js";
import type { CaseResult, Witness } from "../../spec/model/verdict.js";
import {
  HOSTILE,
  MISMATCH,
  PASSED,
  REFUTED,
  reportFilledWith,
  reportOf,
  UNSUPPORTED,
  WITNESS,
} from "./samples.js";

const plain = (result: CaseResult, width?: number) => renderCase(result, { colour: false, width });
const withWitness = (changes: Partial<Witness>) => plain({ ...REFUTED, witness: { ...WITNESS, ...changes } });

describe("the terminal report", () => {
  it("shows a refutation whole, with wide characters aligned", () => {
    const expected = `refuted  count[1]  rule DropExchange, witness of 2 rows
  plans.json:12
  the results differ

  Query
    SELECT COUNT(*) AS n FROM orders

  Original
    LogicalAggregate(n=[COUNT()])
      LogicalExchange
        LogicalTableScan(table=[[orders]])

  Rewritten
    LogicalAggregate(n=[SUM($0)])  ← goes wrong here
      LogicalTableScan(table=[[orders]])

  Database, on 2 workers
    orders (2 rows, 1 column hidden)
    ┌────┬────────┬──────────┐
    │ id │ city   │ held by  │
    ├────┼────────┼──────────┤
    │  1 │ '東京' │ worker 0 │
    │ 20 │ NULL   │ worker 1 │
    └────┴────────┴──────────┘
    Empty: refunds

  Results, confirmed by SQLite
    Original (2 rows)   Rewritten (3 rows)
    ┌───┐               ┌───┐
    │ n │               │ n │
    ├───┤               ├───┤
    │ 2 │ ← missing     │ 1 │ ← wrong
    │ 5 │               │ 5 │
    └───┘               │ 1 │ ← wrong
                        └───┘
    The cluster first departs from one worker at LogicalAggregate(n=[SUM($0)])

  Replay
    relcheck replay out/count.json
    For the sqlite3 shell: out/count.sql
`;
    assert.equal(plain(REFUTED), expected);
  });

  it("stacks tables that do not fit abreast", () => {
    assert.match(plain(REFUTED, 30), /└───┘\n {4}Rewritten \(3 rows\)/);
  });

  it("marks only the surplus copies of a row, and no float that differs by rounding", () => {
    const text = withWitness({ left: [[1], [0.1 + 0.2]], right: [[1], [1], [0.3]] });
    assert.deepEqual(text.match(/← (missing|wrong)/g), ["← wrong"]);
  });

  it("marks rows that are out of order", () => {
    const text = withWitness({ left: [[1], [2], [3]], right: [[1], [3], [2]], orderOnly: true });
    assert.deepEqual(text.match(/\d(?= │ ← out of order)/g), ["3", "2"]);
  });

  it("keeps the differing row of a long result in sight", () => {
    const rows = Array.from({ length: 100 }, (_, index) => [index === 99 ? 99 : index ** 2]);
    const text = withWitness({ left: rows, right: rows.slice(0, -1), severalAnswers: true });
    assert.match(text, /⋮ 80 rows.*\n +│ +99 │ ← missing/);
    assert.match(text, /one of several right answers/);
  });

  it("shows like rows once with their count, as the page does", () => {
    const rows = Array.from({ length: 5000 }, (_, index) => [index, index < 4999 ? "x" : null]);
    const tables = [{ name: "t", columns: ["id", "tag"], rows, relevant: [0, 1] }];
    assert.match(withWitness({ tables }), /│ 0 … 4998 │ 'x' +│ × 4,999 │\n +│ +4999 │ NULL │ × 1 +│/);
    const page = renderHtml(reportOf([{ ...REFUTED, witness: { ...WITNESS, tables } }]));
    assert.match(page, /0 … 4998<\/td>.*× 4,999</);
  });

  it("says so when the witness is the empty database", () => {
    assert.match(withWitness({ tables: [WITNESS.tables[1]] }), /Database\n {4}No table has any rows/);
  });

  it("is brief about a case that does not fail the run", () => {
    assert.equal(plain(PASSED), "passed   count[0]  no difference on 2,000 databases");
    assert.equal(plain({ ...UNSUPPORTED, verdict: "skipped" }), "skipped  asof[0]  ASOF JOIN");
    assert.match(plain({ ...REFUTED, expect: "refuted" }), /^refuted .*as expected$/);
    assert.match(plain({ ...REFUTED, accepted: { reason: "known" } }), /^refuted .*baseline: known$/);
    assert.match(plain({ ...PASSED, expect: "refuted" }), /^passed .*, expected refuted\n$/);
  });

  it("lists what a pass assumed and left unexercised", () => {
    const text = plain({ ...PASSED, assumptions: ["a hint"], unexercised: ["a", "b", "c", "d"] });
    assert.match(text, /\n {2}assumed: a hint\n {2}not exercised: a\n {2}not exercised: b \(and 2 more\)$/);
  });

  it("shows a line for each file, then what needs attention, then the summary", () => {
    const report = reportOf([
      { ...PASSED, file: "a.json", assumptions: ["a hint"] },
      { ...UNSUPPORTED, file: "long.json", line: 3 },
      { ...PASSED, file: "long.json" },
    ]);
    const expected = `a.json     1 passed
long.json  1 passed, 1 unsupported

unsupported asof[0]
  long.json:3
  ASOF JOIN

Among the passed cases: 1 with assumptions. --verbose lists them.
3 cases: 2 passed, 1 unsupported. Optimizer: reference planner. Seed: 1.
`;
    assert.equal(renderPretty(report, { colour: false }), expected);
    const verbose = renderPretty(report, { colour: false, verbose: true });
    assert.match(verbose, /^passed .*\n {2}assumed: a hint\nunsupported[^]*^passed /m);
    assert.doesNotMatch(verbose, /--verbose/);
  });

  it("lists the only case of a run, even if it passed", () => {
    const text = renderPretty(reportOf([{ ...PASSED, assumptions: ["a hint"] }]), { colour: false });
    assert.match(text, /^passed .*\n {2}assumed: a hint\n\n1 case/);
  });

  it("says once a note that many passed cases share", () => {
    const text = renderPretty(reportOf(Array(12).fill({ ...PASSED, notes: ["it rained"] })), {
      colour: false,
    });
    assert.deepEqual(text.match(/.*it rained/g), ["In 12 passed cases, it rained"]);
  });

  it("points at a change of one character in a golden", () => {
    const diff = ["-   LogicalProject(a=[$0])", "+   LogicalProject(a=[$1])", "                       ^"];
    assert.ok(plain(MISMATCH).includes(diff.map((line) => `    ${line}\n`).join("")));
  });

  it("shows the diff of a golden that was updated", () => {
    const updated = { ...PASSED, golden: { expected: "", actual: "LogicalValues\n", updated: true } };
    assert.match(
      renderPretty(reportOf([updated]), { colour: false }),
      /\+ LogicalValues\n[^]*1 golden updated/,
    );
  });

  it("sums up in one line that names the optimizer", () => {
    const report = reportOf([UNSUPPORTED, PASSED, PASSED, REFUTED], { interrupted: true });
    assert.equal(
      renderSummary(report, { colour: false }),
      "4 cases: 2 passed, 1 refuted, 1 unsupported; interrupted. Optimizer: reference planner. Seed: 1.",
    );
    const given = reportOf([PASSED], { command: "equiv", optimizer: "none (the rewrites were given)" });
    assert.equal(renderSummary(given, { colour: false }), "1 case: 1 passed. Seed: 1.");
  });

  it("differs in colour by nothing but the colours", () => {
    const report = reportOf([PASSED, REFUTED, UNSUPPORTED]);
    const coloured = renderPretty(report, { colour: true });
    assert.notEqual(coloured, stripVTControlCharacters(coloured));
    assert.equal(stripVTControlCharacters(coloured), renderPretty(report, { colour: false }));
    assert.doesNotMatch(coloured, /proved|equivalent/i);
  });

  it("lets no control character or workflow command through", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), (text) => {
        const shown = renderPretty(reportFilledWith(text), { colour: false });
        assert.doesNotMatch(shown, /(?!\n)[\p{Cc}\p{Cs}\p{Bidi_Control}]/u);
        assert.doesNotMatch(shown, /^\s*::|##\[/m);
      }),
      { seed: 1, numRuns: 50, examples: [[HOSTILE], ["::error::x"], ["##[error]x"]] },
    );
  });
});

describe("a golden's diff", () => {
  const shown = (expected: string, actual: string) =>
    lineDiff(expected, actual).map(({ kind, text }) => `${kind} ${text}`);

  it("makes invisible differences visible", () => {
    assert.deepEqual(shown("a \n", "a\n"), ["removed a·", "added a"]);
    assert.deepEqual(shown("a\r\n", "a\n"), ["removed a\\r", "added a"]);
    assert.deepEqual(shown("a", "a\n"), ["same a", "removed (no line feed at the end)"]);
    assert.deepEqual(shown("", "a\n"), ["added a"]);
  });

  it("leaves out lines far from any change", () => {
    const lines = (middle: string) => [..."abcde", middle, ..."fghij"].join("\n");
    const kinds = lineDiff(lines("x"), lines("y")).map(({ kind }) => kind);
    assert.equal(kinds.join(), "gap,same,same,same,removed,added,same,same,same,gap");
  });

  it("shows a change whenever there is one", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "\n", "\r", "\t"), maxLength: 6 });
    fc.assert(
      fc.property(
        text,
        text,
        (a, b) => lineDiff(a, b).some(({ kind }) => /removed|added/.test(kind)) === (a !== b),
      ),
      { seed: 1, numRuns: 3000 },
    );
  });
});
