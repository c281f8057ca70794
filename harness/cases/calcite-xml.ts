/** Calcite's golden files, and Flink's: `<TestCase>` elements whose `<Resource>`s hold SQL and plans. */
import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { InputError } from "../../spec/model/errors.js";
import { Lines } from "../io/json.js";
import type { Source } from "../io/source.js";
import { goldenPair, scannedSchema, type Side } from "./calcite-goldens.js";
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

export type ResourceNames = readonly [before: string, after: string];

const CALCITE_RESOURCES: ResourceNames = ["planBefore", "planAfter"];
const FLINK_RESOURCES: ResourceNames = ["ast", "optimized rel plan"];

export interface XmlOptions {
  /** Also check each test's SQL against its first plan. */
  readonly sql: boolean;
  /** By default Calcite's or, in a file that has only those, Flink's. */
  readonly resources?: ResourceNames;
}

interface Settings extends Required<XmlOptions> {
  readonly schema: Source;
  /** For a test whose plan scans nothing. */
  readonly usualSchema?: string;
}

function resourcesOf(test: XmlElement): Map<string, string> {
  return new Map(
    childrenNamed(test, "Resource").map(({ attributes, text }) => [attributes.name, text.trim()]),
  );
}

function casesOf(test: XmlElement, head: CaseHead, settings: Settings): Case[] {
  const texts = resourcesOf(test);
  const pair = (id: string, names: ResourceNames): Case => {
    const missing = names.findLast((name) => !texts.get(name));
    if (missing)
      return { kind: "settled", ...head, id, verdict: "skipped", reason: `the test has no ${missing}` };
    const [left, right] = names.map((name) => texts.get(name) ?? "");
    if (names.includes("sql") && texts.has("ast") && /\border\s+by\b/i.test(texts.get("sql") ?? "")) {
      const reason = "ORDER BY in Flink's SQL, which sorts NULL low where Calcite's sorts it high";
      return { kind: "settled", ...head, id, verdict: "unsupported", reason };
    }
    const side = (name: string, text: string): Side => (name === "sql" ? { sql: text } : { plan: text });
    const defaultSchema = scannedSchema(left) ?? scannedSchema(right) ?? settings.usualSchema;
    return goldenPair(
      { ...head, id },
      side(names[0], left),
      side(names[1], right),
      settings.schema,
      defaultSchema,
    );
  };
  const rewrite = pair(head.id, settings.resources);
  const translated = [settings.resources[0], "plan"].find((name) => texts.get(name));
  if (!settings.sql || !texts.get("sql") || translated === undefined || translated === "sql")
    return [rewrite];
  const translation = pair(`${head.id}:sql`, ["sql", translated]);
  // A test of the translation alone has no rewrite to skip.
  return settings.resources.some((name) => texts.get(name)) ? [rewrite, translation] : [translation];
}

/** For each test, its plan before against its plan after and, with `sql`, its SQL against the first. */
export function readCalciteXml(xml: Source, schema: Source, options: XmlOptions): Case[] {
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
  const names = new Set(tests.flatMap((test) => [...resourcesOf(test).keys()]));
  const isFlink = names.has(FLINK_RESOURCES[0]) && !names.has(CALCITE_RESOURCES[0]);
  const resources = options.resources ?? (isFlink ? FLINK_RESOURCES : CALCITE_RESOURCES);
  const settings = { schema, sql: options.sql, resources, usualSchema: scannedSchema(xml.text) };
  return tests.flatMap((test) => {
    const { line, column } = lines.positionOf(test.start);
    const id = test.attributes.name;
    if (!id) throw new InputError("a TestCase has no name", { file, line, column });
    return casesOf(test, { id, file, line }, settings);
  });
}
