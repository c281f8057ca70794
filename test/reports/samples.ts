import type { CaseResult, OperatorTrace, Report, Witness } from "../../spec/model/verdict.js";

export const HOSTILE = `</pre></script><img src=x onerror="alert(1)">]]>&'\u001b[2J\u0000\u202e\ud800\r\n::error::%0A,x`;

function operator(label: string, rows: number[][], ...inputs: OperatorTrace[]): OperatorTrace {
  return {
    label,
    columns: ["n"],
    rows,
    rowCount: rows.length,
    workers: rows.map((_, index) => index),
    inputs,
  };
}

const scan = operator("LogicalTableScan(table=[[orders]])", [[7], [7]]);

export const WITNESS: Witness = {
  tables: [
    {
      name: "orders",
      columns: ["id", "city", "note"],
      rows: [
        [1, "東京", "unused"],
        [20, null, "unused"],
      ],
      relevant: [1, 0],
      workers: [0, 1],
    },
    { name: "refunds", columns: ["id"], rows: [], relevant: [] },
  ],
  trial: { seed: 1, workers: 2 },
  inserts: "INSERT INTO orders VALUES (1, '東京', 'unused'), (20, NULL, 'unused');",
  rowCount: 2,
  columns: ["n"],
  left: [[2], [5]],
  right: [[1], [5], [1]],
  confirmedBy: "sqlite",
  operators: {
    left: operator("LogicalAggregate(n=[COUNT()])", [[2]], operator("LogicalExchange", [[7], [7]], scan)),
    right: { ...operator("LogicalAggregate(n=[SUM($0)])", [[1], [1]], scan), diverges: true },
  },
  divergesAt: "LogicalAggregate(n=[SUM($0)])",
  scriptFile: "out/count.sql",
  command: "relcheck replay out/count.json",
};

export const REFUTED: CaseResult = {
  id: "count[1]",
  verdict: "refuted",
  reason: "the results differ",
  rule: "DropExchange",
  databases: 3,
  ms: 1500,
  file: "plans.json",
  line: 12,
  sql: "SELECT COUNT(*) AS n FROM orders",
  plans: {
    left: "LogicalAggregate(n=[COUNT()])\n  LogicalExchange\n    LogicalTableScan(table=[[orders]])\n",
    right: "LogicalAggregate(n=[SUM($0)])\n  LogicalTableScan(table=[[orders]])\n",
  },
  witness: WITNESS,
};

export const PASSED: CaseResult = { id: "count[0]", verdict: "passed", databases: 2000, ms: 20 };

export const MISMATCH: CaseResult = {
  id: "union[0]",
  verdict: "mismatch",
  reason: "the plan differs from its golden",
  databases: 10,
  ms: 5,
  golden: {
    expected: "Execution Plan\nLogicalUnion(all=[true])\n  LogicalProject(a=[$0])\n  LogicalValues\n",
    actual: "Execution Plan\nLogicalUnion(all=[true])\n  LogicalProject(a=[$1])\n  LogicalValues\n",
  },
};

export const UNSUPPORTED: CaseResult = {
  id: "asof[0]",
  verdict: "unsupported",
  reason: "ASOF JOIN",
  databases: 0,
  ms: 1,
};

export function reportOf(results: CaseResult[], rest: Partial<Report> = {}): Report {
  return { formatVersion: 1, command: "verify", seed: 1, optimizer: "reference planner", results, ...rest };
}

/** A report with `text` in every place where a user's text can stand. */
export function reportFilledWith(text: string): Report {
  const trace = { label: text, columns: [text], rows: [[text]], rowCount: 1, inputs: [] };
  const witness: Witness = {
    ...WITNESS,
    tables: [text, ""].map((value) => ({
      name: text,
      columns: [text],
      rows: value ? [[value]] : [],
      relevant: [0],
    })),
    ...{ inserts: text, columns: [text], left: [[text]], right: [], divergesAt: text },
    ...{ operators: { left: trace, right: trace }, scriptFile: text, command: text },
  };
  const common = {
    ...{
      id: text,
      reason: text,
      description: text,
      file: text,
      rule: `${text}.`,
      rulesFired: [text],
      sql: text,
    },
    ...{ assumptions: [text], unexercised: [text], notes: [text], skippedDatabases: { [text]: 1 } },
    ...{ plans: { left: text, right: `A(${text})` }, golden: { expected: text, actual: `${text}.` } },
  };
  const results: CaseResult[] = [
    { ...REFUTED, ...common, witness },
    { ...MISMATCH, ...common },
    { ...UNSUPPORTED, ...common },
    { ...PASSED, ...common, golden: { ...common.golden, updated: true } },
    { ...PASSED, ...common, verdict: "skipped" },
    { ...MISMATCH, ...common, accepted: { reason: text } },
  ];
  const stale = [{ id: text, key: text, verdict: "refuted" as const }];
  return reportOf(results, { command: text, optimizer: text, notes: [text], stale });
}
