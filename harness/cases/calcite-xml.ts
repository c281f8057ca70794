/** Calcite's golden files: `<TestCase>` elements whose `<Resource>`s hold SQL and plans. */
import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { InputError } from "../../spec/model/errors.js";
import { readerOf } from "../../spec/readers/index.js";
import { Lines } from "../io/json.js";
import type { Source } from "../io/source.js";
import type { Case, CaseHead } from "./case.js";

function rootOf({ text, file }: Source): XmlElement | null {
  try {
    return parseXml(text, { includeOffsets: true }).root;
  } catch (error) {
    if (error instanceof RangeError) throw new InputError("the XML nests too deeply", { file });
    if (!(error instanceof XmlError)) throw error;
    const cause = error.message.split("\n")[0].replace(/ \(line \d+, column \d+\)$/, "");
    throw new InputError(`bad XML: ${cause}`, { file, line: error.line, column: error.column });
  }
}

function childrenNamed(parent: XmlElement | null, name: string): XmlElement[] {
  return (parent?.children ?? []).filter(
    (child): child is XmlElement => child instanceof XmlElement && child.name === name,
  );
}

/** Calcite's tests name their tables without a schema, so it is taken to be the one that plans scan most. */
function scannedSchema(plans: string): string | undefined {
  const scans = new Map<string | undefined, number>();
  for (const [, path] of plans.matchAll(/TableScan\(table=\[\[([^\]\n]{0,500})\]\]/g)) {
    const schema = path.split(", ").at(-2);
    scans.set(schema, (scans.get(schema) ?? 0) + 1);
  }
  return [...scans].sort((a, b) => b[1] - a[1])[0]?.[0];
}

interface Settings {
  readonly schema: Source;
  readonly withSql: boolean;
  /** For a test whose plan scans nothing. */
  readonly usualSchema?: string;
}

function casesOf(test: XmlElement, head: CaseHead, { schema, withSql, usualSchema }: Settings): Case[] {
  const resources = childrenNamed(test, "Resource");
  const [sql, before, after] = ["sql", "planBefore", "planAfter"].map(
    (name) => resources.find(({ attributes }) => attributes.name === name)?.text.trim() ?? "",
  );
  const pair = (id: string, left: string, right: string, plans: readonly string[]): Case => {
    if (!plans.every((plan) => readerOf(plan).source === "plan")) {
      return {
        kind: "settled",
        ...head,
        id,
        verdict: "unsupported",
        reason: "a plan of the test is not EXPLAIN text",
      };
    }
    return {
      kind: "pair",
      ...head,
      id,
      schema,
      dialect: "calcite",
      left: { text: left },
      right: { text: right },
      defaultSchema: scannedSchema(before) ?? usualSchema,
      foreignSql: true,
    };
  };
  const missing = after === "" ? "planAfter" : before === "" ? "planBefore" : undefined;
  const rewrite: Case = missing
    ? { kind: "settled", ...head, verdict: "skipped", reason: `the test has no ${missing}` }
    : pair(head.id, before, after, [before, after]);
  const checksSql = withSql && sql !== "" && before !== "";
  return checksSql ? [rewrite, pair(`${head.id}:sql`, sql, before, [before])] : [rewrite];
}

/** For each test, planBefore against planAfter and, with `sql`, its SQL against planBefore. */
export function readCalciteXml(xml: Source, schema: Source, options: { readonly sql: boolean }): Case[] {
  const { file } = xml;
  const tests = childrenNamed(rootOf(xml), "TestCase");
  if (tests.length === 0) {
    throw new InputError(
      "the root element holds no TestCase",
      { file },
      "Pass one of Calcite's golden files",
    );
  }
  const lines = new Lines(xml);
  const settings = { schema, withSql: options.sql, usualSchema: scannedSchema(xml.text) };
  return tests.flatMap((test) => {
    const { line, column } = lines.positionOf(test.start);
    const id = test.attributes.name;
    if (!id) throw new InputError("a TestCase has no name", { file, line, column });
    return casesOf(test, { id, file, line }, settings);
  });
}
