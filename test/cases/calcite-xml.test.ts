import assert from "node:assert/strict";
import { readCalciteXml } from "../../harness/cases/calcite-xml.js";
import { loadPair } from "../../harness/cases/load-pair.js";
import { InputError } from "../../spec/model/errors.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";

const SCAN = "LogicalTableScan(table=[[CATALOG, SHOP, T]])";
const resource = (name: string, text: string): string =>
  `<Resource name="${name}"><![CDATA[\n${text}\n]]></Resource>`;
const XML = `<?xml version="1.0" ?>
<Root>
  <TestCase name="both">${resource("sql", "select * from t")}${resource("planBefore", SCAN)}${resource("planAfter", SCAN)}</TestCase>
  <TestCase name="unchanged"><Resource name="sql">select 1 &lt; 2</Resource>${resource("planBefore", SCAN)}</TestCase>
  <TestCase name="prose">${resource("planBefore", "to be written")}${resource("planAfter", SCAN)}</TestCase>
</Root>`;

const read = (text: string, sql = false) => readCalciteXml({ text, file: "t.xml" }, { text: "" }, { sql });

describe("Calcite's golden files", () => {
  it("gives one case a test, at its line", () => {
    const summary = read(XML).map((found) => [
      found.id,
      found.line,
      found.kind === "settled" ? found.verdict : found.kind,
    ]);
    assert.deepEqual(summary, [
      ["both", 3, "pair"],
      ["unchanged", 10, "skipped"],
      ["prose", 13, "unsupported"],
    ]);
  });

  it("adds the SQL of each test, in the schema that its plan scans", () => {
    const added = read(XML, true).flatMap((found) =>
      found.kind === "pair" && found.id.endsWith(":sql")
        ? [[found.id, found.left.text, found.right.text, found.defaultSchema]]
        : [],
    );
    assert.deepEqual(added, [
      ["both:sql", "select * from t", SCAN, "SHOP"],
      ["unchanged:sql", "select 1 < 2", SCAN, "SHOP"],
    ]);
  });

  it("calls SQL that relcheck cannot read unsupported, since Calcite read it", async () => {
    await loadSqlParser();
    const found = read(XML, true).find(({ id }) => id === "both:sql");
    assert.ok(found?.kind === "pair");
    assert.throws(() => loadPair(found), { name: "UnsupportedError", message: /unknown table t/ });
  });

  const bad: [string, RegExp][] = [
    ["<Root>\n<TestCase></Root>", /^t.xml:2:\d+: bad XML: Missing end tag/],
    ["<Root/>", /^t.xml: the root element holds no TestCase/],
    ["<Root>\n  <TestCase/></Root>", /^t.xml:2:3: a TestCase has no name/],
    ["<a>".repeat(100_000), /nests too deeply/],
  ];
  for (const [text, expected] of bad) {
    it(`refuses ${text.slice(0, 20).replace("\n", "")}`, () => {
      assert.throws(
        () => read(text),
        (error) => error instanceof InputError && expected.test(error.describe()),
      );
    });
  }
});
