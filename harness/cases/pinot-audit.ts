/** A case of Pinot's golden files as `audit` runs it: the SQL against the plan that Pinot printed. */
import type { Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import type { Outcome } from "../../spec/model/verdict.js";
import { planReaderOf } from "../../spec/readers/index.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import type { Pair } from "../verifier/index.js";
import type { PinotAuditCase } from "./case.js";

/** `EXPLAIN IMPLEMENTATION PLAN` prints a tree of mailboxes, as in `[0]@localhost:3|[0] MAIL_RECEIVE(…)`. */
export function isMailboxTree(plan: string): boolean {
  return /^\s*\[\d+\]@/.test(plan);
}

export function pinotAuditPair(testCase: PinotAuditCase, catalog: Catalog, dialect: Dialect): Pair | Outcome {
  if (isMailboxTree(testCase.plan)) {
    const reason = "an IMPLEMENTATION plan shows mailboxes but no expressions, so it cannot be run";
    return { verdict: "skipped", reason, databases: 0 };
  }
  const left = parseStatement(testCase.sql, catalog, dialect);
  const right = planReaderOf(testCase.plan).read(testCase.plan, catalog, dialect, {
    other: left.plan,
    operators: testCase.operators,
  });
  return { catalog, dialect, left, right };
}
