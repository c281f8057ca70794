/** A campaign's results: one for each finding, and one for each rule that has none. */
import type { Finding } from "../cases/case.js";
import { digest } from "../cases/key.js";
import { COPIES_AGREE } from "../optimizers/index.js";
import { suspectsOf } from "./experiment.js";
import type { Fault } from "./faults.js";
import { LEAST_DECIDED, type RuleRecord, type Ledger } from "./ledger.js";

const CONSTRUCTS_LISTED = 3;

function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

const queries = (count: number): string => counted(count, "query", "queries");

function findingOf({ failure, count, ms }: Fault, name: string, id: string, ledger: Ledger): Finding {
  const { generated, rules, checked, sequence } = failure;
  const { verdict, reason, databases, assumptions, witness, script, rule, rulesFired, plans } = checked;
  const { sql, schema, dialect, ownSchema } = generated;
  const notes = [
    ...(checked.notes ?? []),
    ...(ownSchema ? [] : [`schema: ${schema.replaceAll("\n", " ")}`]),
    ...(id === name
      ? []
      : [`it needs other things of a query than ${name} does, and may have another cause`]),
    ...(count > 1 ? [`${queries(count)} failed in this way; one is shown`] : []),
  ];
  const fired = rule === undefined ? undefined : ledger.rules.get(rule)?.firings;
  const replayed = { kind: "fixture" as const, id, sql, schema: { text: schema }, dialect, rules };
  const evidence = { databases, assumptions, witness, script, plans };
  // A baseline knows a finding by its rule, since the query that shows it changes with the seed.
  const head = {
    id,
    key: digest(rule === undefined ? id : name),
    verdict,
    reason,
    rule,
    fired,
    rulesFired,
    ruleSequence: sequence,
  };
  return { ...head, sql, notes, ms: Math.round(ms), ...evidence, case: replayed };
}

function ruleResult(rule: string, record: RuleRecord, ledger: Ledger): Finding {
  const { firings: fired, passed, databases, undecided } = record;
  const head = { id: rule, rule, fired, databases, ms: 0 };
  if (fired === 0) {
    return { ...head, verdict: "inconclusive", reason: `never fired in ${queries(ledger.queries)}` };
  }
  const firings = `fired ${counted(fired, "time")} in ${queries(record.queries)}`;
  if (passed === 0) {
    return { ...head, verdict: "inconclusive", reason: `${firings}, but none was decided: ${undecided}` };
  }
  if (record.distinctPassed < LEAST_DECIDED) {
    const decided = counted(record.distinctPassed, "different query", "different queries");
    const reason = `${firings}, but only ${decided} passed, and a rule needs ${LEAST_DECIDED}`;
    return { ...head, verdict: "inconclusive", reason };
  }
  return {
    ...head,
    verdict: "passed",
    reason: `${firings}, of which ${passed} passed and none failed by its step`,
    ...(record.copiedChoice && { assumptions: [COPIES_AGREE] }),
  };
}

/** For an optimizer that names no rules. */
function overallResult(ledger: Ledger): Finding {
  const passed = ledger.verdicts.get("passed") ?? 0;
  const reason = `${passed} of ${queries(ledger.queries)} passed`;
  return {
    id: "queries",
    verdict: passed >= LEAST_DECIDED ? "passed" : "inconclusive",
    reason,
    databases: ledger.databases,
    ms: 0,
  };
}

export function resultsOf(ledger: Ledger, failures: readonly Fault[], rules: readonly string[]): Finding[] {
  const ids = new Set<string>();
  const findings = failures.map((fault) => {
    const { rule, verdict } = fault.failure.checked;
    const name = verdict === "refuted" && rule !== undefined ? rule : `${rule ?? "query"}:${verdict}`;
    let id = name;
    for (let n = 2; ids.has(id); n++) id = `${name}:${n}`;
    ids.add(id);
    return findingOf(fault, name, id, ledger);
  });
  if (rules.length === 0) return findings.length > 0 ? findings : [overallResult(ledger)];
  const blamed = new Set(failures.flatMap(({ failure }) => suspectsOf(failure)));
  const others = rules.filter((rule) => !blamed.has(rule));
  return [...findings, ...others.map((rule) => ruleResult(rule, ledger.of(rule), ledger))];
}

/** What became of the queries, in a line or two. */
export function summaryOf(ledger: Ledger): string[] {
  const outcomes = [...ledger.verdicts]
    .toSorted(([, a], [, b]) => b - a)
    .map(([verdict, count]) => `${count} ${verdict === "skipped" ? "not rewritten" : verdict}`);
  const constructs = [...ledger.unsupported]
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, CONSTRUCTS_LISTED)
    .map(([construct, count]) => `${construct} (${count})`);
  return [
    `${queries(ledger.queries)} generated${outcomes.length > 0 ? `: ${outcomes.join(", ")}` : ""}`,
    ...(constructs.length > 0 ? [`most often unsupported: ${constructs.join("; ")}`] : []),
  ];
}
