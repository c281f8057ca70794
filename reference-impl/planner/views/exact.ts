import type { Expr } from "../../../spec/model/expr.js";
import type { SelectBlock } from "../../../spec/model/select-block.js";
import { defineRule } from "../driver/rule.js";
import { missingFrom, signature, viewCanCompute, type Candidate } from "./candidate.js";
import { resultItems } from "./clauses.js";
import { rowForRow, type Rewriting } from "./rewriting.js";

/** Whether a clause holds the same expressions in the query and in the view, in any order. */
function sameClause(clause: (block: SelectBlock) => readonly Expr[]): (candidate: Candidate) => boolean {
  return ({ query, view: { definition } }) =>
    missingFrom(query, clause(query), definition, clause(definition)).length === 0 &&
    missingFrom(definition, clause(definition), query, clause(query)).length === 0;
}

function groupKeys(block: SelectBlock): string | undefined {
  return block.grouping?.keys.map(({ expr }) => signature(block, expr)).join();
}

/**
 * The query is the view's own, so the view's rows are its rows.
 *
 * That holds across the watermark too. The time column is a group key and the watermark is aligned, so
 * each group lies wholly on one side, and HAVING has seen all of it.
 */
export const viewExact = defineRule<Candidate, Candidate, Rewriting>({
  name: "ViewExact",
  match: (candidate) => candidate,
  requires: {
    sameFilter: sameClause((block) => block.where),
    // The select lists can agree while the view groups by one more key.
    sameGroupKeys: ({ query, view }) => groupKeys(query) === groupKeys(view.definition),
    sameHaving: sameClause((block) => block.grouping?.having ?? []),
    // ORDER BY may read what the select list leaves out.
    resultIsStored: (candidate) =>
      viewCanCompute(
        candidate,
        resultItems(candidate.query).map(({ expr }) => expr),
      ),
  },
  when: {
    sameSelectList: sameClause((block) => block.select.map(({ expr }) => expr)),
  },
  rewrite: (candidate) => rowForRow(candidate, []),
});
