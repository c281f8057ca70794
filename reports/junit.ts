/** JUnit XML, in the form that CI servers read. */
import { caseStatus, type CaseResult, type Report } from "../spec/model/verdict.js";
import { caseRemarks, staleText } from "./parts/summary.js";
import { detailLines } from "./terminal.js";
import { escapeMarkup, oneLine } from "./parts/text.js";

interface TestCase {
  readonly name: string;
  readonly file?: string;
  readonly line?: number;
  readonly ms: number;
  /** The element that says how it ended. Absent for a success. */
  readonly ending?: { tag: "failure" | "error" | "skipped"; type?: string; message: string; text?: string };
  readonly output?: string;
}

function element(tag: string, attributes: Record<string, string | number | undefined>, content = ""): string {
  const written = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : [` ${name}="${escapeMarkup(oneLine(String(value)))}"`],
  );
  return `<${tag}${written.join("")}${content === "" ? "/>" : `>${content}</${tag}>`}`;
}

/** An undecided case fails the run too, so it is an `error` and not `skipped`. */
function testCaseOf(result: CaseResult): TestCase {
  const { id: name, file, line, ms, verdict } = result;
  const status = caseStatus(result);
  const remarks = caseRemarks(result);
  const message = [
    verdict,
    ...(result.reason && verdict !== "passed" ? [result.reason.split("\n")[0]] : []),
    ...remarks,
  ].join("; ");
  if (status === 0 && (verdict === "skipped" || result.accepted)) {
    return { name, file, line, ms, ending: { tag: "skipped", message } };
  }
  if (status === 0) {
    const assumed = (result.assumptions ?? []).map((assumption) => `assumed: ${assumption}`);
    const proving = [
      ...(result.proof?.assumptions ?? []).map((assumption) => `proof assumes: ${assumption}`),
      ...(result.unproved === undefined ? [] : [`not proved: ${result.unproved}`]),
    ];
    return { name, file, line, ms, output: [message, ...assumed, ...proving].join("\n") };
  }
  const text = [[verdict, ...remarks].join(", "), ...detailLines(result, { colour: false })].join("\n");
  return {
    name,
    file,
    line,
    ms,
    ending: { tag: status === 1 ? "failure" : "error", type: verdict, message, text },
  };
}

function runFailures(report: Report): TestCase[] {
  const stale = (report.stale ?? []).map((entry): TestCase => {
    const ending = { tag: "failure", type: "stale", message: staleText(entry) } as const;
    return { name: `baseline: ${entry.id}`, ms: 0, ending };
  });
  const ending = { tag: "error", type: "interrupted", message: "the run was stopped early" } as const;
  return report.interrupted ? [...stale, { name: "run", ms: 0, ending }] : stale;
}

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

function testCaseXml({ name, file, line, ms, ending, output = "" }: TestCase, suite: string): string {
  const content = ending
    ? element(ending.tag, { type: ending.type, message: ending.message }, escapeMarkup(ending.text ?? ""))
    : element("system-out", {}, escapeMarkup(output));
  return element("testcase", { name, classname: file ?? suite, file, line, time: seconds(ms) }, content);
}

export function renderJunit(report: Report): string {
  const name = `relcheck ${report.command}`;
  const cases = [...report.results.map(testCaseOf), ...runFailures(report)];
  const count = (tag: string): number => cases.filter(({ ending }) => ending?.tag === tag).length;
  const time = seconds(cases.reduce((sum, { ms }) => sum + ms, 0));
  const totals = { name, tests: cases.length, failures: count("failure"), errors: count("error"), time };
  const properties = (["formatVersion", "optimizer", "seed"] as const).map((property) =>
    element("property", { name: property, value: report[property] }),
  );
  const children = [
    element("properties", {}, properties.join("")),
    ...cases.map((one) => testCaseXml(one, name)),
  ];
  const suite = element("testsuite", { ...totals, skipped: count("skipped") }, `\n${children.join("\n")}\n`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", totals, `\n${suite}\n`)}\n`;
}
