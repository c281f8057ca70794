/**
 * A rule that copies an input, as in distributing a join over a union, copies any LIMIT or ANY_VALUE in it. Strictly
 * the copies may then choose different rows. That is true of every such rule, and so says nothing about this one.
 */
import type { Dialect } from "../../spec/model/dialect.js";
import type { Query } from "../../spec/model/query.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { prepare } from "../../spec/program/prepare/index.js";
import { operatorLabels } from "../../spec/readers/explain/index.js";

export const COPIES_AGREE =
  "the copies that it makes of a LIMIT, an ANY_VALUE or a window's ties choose alike";

/** Each operator that chooses, with all that is below it, as text. */
function choosersOf(query: Query, dialect: Dialect): string[] {
  const { plan, choices } = prepare(query, dialect);
  const labels = operatorLabels(plan, "calcite");
  return [...choices.keys()].map((chooser) =>
    nodesOf(chooser)
      .map((node) => labels.get(node))
      .join("\n"),
  );
}

export function copiesChoice(before: Query, after: Query, dialect: Dialect): boolean {
  const [old, made] = [before, after].map((query) => choosersOf(query, dialect));
  const copies = (all: readonly string[], one: string): number => all.filter((each) => each === one).length;
  return old.some((chooser) => copies(made, chooser) > copies(old, chooser));
}
