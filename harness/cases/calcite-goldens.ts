/** What Calcite's XML files and its scripts share. */
import { readerOf } from "../../spec/readers/index.js";
import type { Source } from "../io/source.js";
import type { Case, CaseHead } from "./case.js";

export type Side = { readonly sql: string } | { readonly plan: string };

/** Calcite's tests name their tables without a schema, so it is taken to be the one that plans scan most. */
export function scannedSchema(plans: string): string | undefined {
  const scans = new Map<string | undefined, number>();
  for (const [, path] of plans.matchAll(/TableScan\(table=\[\[([^\]\n]{0,500})\]\]/g)) {
    const schema = path.split(", ").at(-2);
    scans.set(schema, (scans.get(schema) ?? 0) + 1);
  }
  return [...scans].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function goldenPair(
  head: CaseHead,
  left: Side,
  right: Side,
  schema: Source,
  defaultSchema?: string,
): Case {
  if ([left, right].some((side) => "plan" in side && readerOf(side.plan).source !== "plan"))
    return {
      kind: "settled",
      ...head,
      verdict: "unsupported",
      reason: "a plan of the test is not EXPLAIN text",
    };
  const sourceOf = (side: Side): Source => ({ text: "sql" in side ? side.sql : side.plan });
  return {
    kind: "pair",
    ...head,
    schema,
    dialect: "calcite",
    left: sourceOf(left),
    right: sourceOf(right),
    defaultSchema,
    foreignSql: true,
  };
}
