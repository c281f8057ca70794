import { parseXml, XmlElement } from "@rgrove/parse-xml";
import fc from "fast-check";
import assert from "node:assert/strict";
import { renderAnnotations, renderHtml, renderJobSummary, renderJunit } from "../../reports/index.js";
import { HOSTILE, MISMATCH, PASSED, REFUTED, reportFilledWith, reportOf, UNSUPPORTED } from "./samples.js";

const elements = (parent: XmlElement) => parent.children.filter((child) => child instanceof XmlElement);
const tagsOf = (markup: string) => markup.match(/<\/?[a-z!][\w-]*/gi);

function forAnyText(check: (text: string) => void) {
  const piece = fc.oneof(fc.constantFrom(...HOSTILE, "<b>", "\n\n", "%0A"), fc.string({ unit: "binary" }));
  const text = fc.array(piece, { minLength: 1 }).map((pieces) => `!${pieces.join("")}!`);
  fc.assert(fc.property(text, check), { seed: 1, numRuns: 40, examples: [[HOSTILE]] });
}

describe("the JUnit report", () => {
  it("fails exactly what fails the run, with the full text", () => {
    const results = [
      PASSED,
      REFUTED,
      UNSUPPORTED,
      { ...MISMATCH, accepted: {} },
      { ...PASSED, expect: "refuted" as const },
    ];
    const stale = [{ id: "old", key: "k", verdict: "refuted" as const }];
    const [suite] = elements(parseXml(renderJunit(reportOf(results, { stale, interrupted: true }))).root!);
    const endings = elements(suite)
      .slice(1)
      .map((testCase) => elements(testCase)[0]);
    assert.equal(
      endings.map(({ name }) => name).join(),
      "system-out,failure,error,skipped,failure,failure,error",
    );
    const { tests, failures, errors, skipped } = suite.attributes;
    assert.deepEqual([tests, failures, errors, skipped], ["7", "3", "2", "1"]);
    assert.match(
      endings[1].text,
      /rule DropExchange[^]*'東京' │ worker 0[^]*relcheck replay out\/count.json/,
    );
    assert.deepEqual(
      { ...elements(suite)[2].attributes },
      { name: "count[1]", classname: "plans.json", file: "plans.json", line: "12", time: "1.500" },
    );
  });

  it("is well formed, with the same elements, whatever the text", () => {
    forAnyText((text) => {
      const xml = renderJunit(reportFilledWith(text));
      assert.equal(parseXml(xml).root?.name, "testsuites");
      assert.deepEqual(tagsOf(xml), tagsOf(renderJunit(reportFilledWith("x"))));
    });
  });
});

describe("GitHub's annotations", () => {
  const linesOf = (text: string) => text.split(/[\r\n]/).slice(0, -1);

  it("stand at the fixture's line, one for each case that fails the run", () => {
    const [error, warning, ...rest] = linesOf(renderAnnotations(reportOf([PASSED, UNSUPPORTED, REFUTED])));
    assert.match(
      error,
      /^::error file=plans.json,line=12,title=relcheck%3A count\[1\] refuted::refuted.*%0A.*replay/,
    );
    assert.equal(warning, "::warning title=relcheck%3A asof[0] unsupported::unsupported%0AASOF JOIN");
    assert.deepEqual(rest, []);
  });

  it("stay within ten of a level, say how many more there are, and keep the replay command", () => {
    const lines = linesOf(
      renderAnnotations(reportOf(Array(25).fill({ ...REFUTED, sql: "x".repeat(99_999) }))),
    );
    assert.equal(lines.length, 10);
    assert.match(lines[9], /::16 more/);
    assert.ok(lines[0].length < 5000);
    assert.match(lines[0], /relcheck replay out\/count.json/);
  });

  it("cannot be broken out of", () => {
    forAnyText((text) => {
      const lines = linesOf(renderAnnotations(reportFilledWith(text)));
      assert.equal(lines.length, 4);
      for (const line of lines)
        assert.match(line, /^::(error|warning) (file=[^:,]*,)?(line=\d+,)?title=[^:,]*::/);
    });
  });
});

describe("GitHub's job summary", () => {
  it("counts the verdicts, and details failures before undecided cases", () => {
    const summary = renderJobSummary(reportOf([UNSUPPORTED, PASSED, REFUTED], { notes: ["a note"] }));
    assert.match(summary, /relcheck verify failed[^]*reference planner[^]*a note[^]*\| passed \| 1 \|/);
    assert.deepEqual(summary.match(/(?<=<code>).*?(?=<)/g), ["count[1]", "asof[0]"]);
  });

  it("stays under a mebibyte, and says what it left out", () => {
    const summary = renderJobSummary(
      reportOf(Array(60).fill({ ...UNSUPPORTED, reason: "東".repeat(50_000) })),
    );
    assert.ok(Buffer.byteLength(summary) < 2 ** 20);
    assert.match(summary, /\n\d+ more cases did not fit/);
  });

  it("gives users' text no line of its own, where Markdown would read it", () => {
    const harmless = renderJobSummary(reportFilledWith("x"));
    forAnyText((text) => {
      const summary = renderJobSummary(reportFilledWith(text));
      assert.deepEqual(
        [tagsOf(summary), summary.split("\n").length],
        [tagsOf(harmless), harmless.split("\n").length],
      );
    });
  });
});

describe("the HTML report", () => {
  const marked = (html: string) =>
    [...html.matchAll(/class="operator (\w+)[^]*?<b>(\w+)/g)].map(([, tone, name]) => `${tone} ${name}`);

  it("marks the operators that only one plan has, on a witness or in text", () => {
    const expected = ["removed LogicalAggregate", "removed LogicalExchange", "added LogicalAggregate"];
    assert.deepEqual(marked(renderHtml(reportOf([REFUTED]))), expected);
    assert.deepEqual(marked(renderHtml(reportOf([{ ...REFUTED, witness: undefined }]))), expected);
    assert.deepEqual(marked(renderHtml(reportOf([MISMATCH]))), [
      "removed LogicalProject",
      "added LogicalProject",
    ]);
  });

  it("marks an operator that reads another column, but not one whose ordinal only shifted", () => {
    const side = (ordinal: number, columns: string[]) => {
      const scan = { label: "Scan", columns, rows: [], rowCount: 0, inputs: [] };
      return { ...scan, label: `Filter($${ordinal})`, inputs: [scan] };
    };
    const against = (right: ReturnType<typeof side>) => {
      const operators = { left: side(2, ["id", "x", "id"]), right };
      return marked(renderHtml(reportOf([{ ...REFUTED, witness: { ...REFUTED.witness!, operators } }])));
    };
    assert.deepEqual(against(side(1, ["id", "id"])), []);
    assert.deepEqual(against(side(0, ["id", "id"])), ["removed Filter", "added Filter"]);
  });

  it("shows SQL as text rather than as a tree", () => {
    const plans = { left: "SELECT\n  a", right: "LogicalValues" };
    const html = renderHtml(reportOf([{ ...UNSUPPORTED, plans }]));
    assert.ok(html.includes("<pre>SELECT\n  a</pre>"));
    assert.deepEqual(marked(html), []);
  });

  it("has only elements of its own, whatever the text", () => {
    const own = new Set(tagsOf(renderHtml(reportFilledWith("x"))));
    forAnyText((text) => {
      const html = renderHtml(reportFilledWith(`${text}<img>" onclick="x`));
      assert.deepEqual(
        tagsOf(html)!.filter((tag) => !own.has(tag)),
        [],
      );
      assert.doesNotMatch(html, /onclick="/);
    });
  });
});
