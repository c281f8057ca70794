import { defineRule } from "../driver/rule.js";
import { includesViewFilter, residualOf, viewCanCompute, type Candidate } from "./candidate.js";
import { resultItems } from "./clauses.js";
import { rowForRow, type Rewriting } from "./rewriting.js";

/**
 * Project(Filter(table)) => Project(Filter[residual](view))
 *
 * The view has a row for each base row that its filter keeps, so the rest of the query's filter can be applied to those.
 */
export const viewScan = defineRule<Candidate, Candidate, Rewriting>({
  name: "ViewScan",
  match: (candidate) => (candidate.query.grouping ? undefined : candidate),
  requires: {
    // Grouping has merged the duplicates that the query must return.
    viewIsUngrouped: ({ view }) => view.definition.grouping === undefined,
    includesViewFilter,
    resultIsStored: (candidate) =>
      viewCanCompute(
        candidate,
        resultItems(candidate.query).map(({ expr }) => expr),
      ),
    residualIsStored: (candidate) => viewCanCompute(candidate, residualOf(candidate)),
  },
  rewrite: (candidate) => rowForRow(candidate),
});
