/** Text under NOCASE is grouped by its folded form. A group shows the spelling of any one of its rows. */
import { ref, type Expr } from "../../model/expr.js";
import {
  newColumn,
  outputOf,
  passThrough,
  type AggregateCall,
  type Plan,
  type ProjectItem,
} from "../../model/plan.js";
import { TEXT } from "../../model/types.js";

export function withCaselessGroups(node: Plan): Plan {
  if (node.kind !== "aggregate" || node.groupingSets || node.phase || node.trim) return node;
  const columns = outputOf(node.input);
  const keys = columns.filter(({ id, type }) => type.ignoresCase && node.keys.includes(id));
  const counts = ({ fn, distinct, args }: AggregateCall): boolean =>
    fn === "count" && distinct === true && args.some(({ type }) => type.ignoresCase);
  if ((keys.length === 0 && !node.calls.some(counts)) || node.calls.some(({ fn }) => fn === "grouping"))
    return node;

  const added: ProjectItem[] = [];
  const folded = (text: Expr): Expr & { readonly kind: "column" } => {
    const column = newColumn("folded", TEXT);
    added.push({ column, expr: { kind: "call", fn: "fold_case", args: [text], type: TEXT } });
    return ref(column);
  };
  const foldedKeys = new Map(keys.map((key) => [key.id, folded(ref(key)).id]));
  const spellings = new Map(keys.map((key) => [key.id, { ...key, id: newColumn(key.name, key.type).id }]));
  const calls = node.calls.map((call) =>
    counts(call)
      ? { ...call, args: call.args.map((arg) => (arg.type.ignoresCase ? folded(arg) : arg)) }
      : call,
  );
  const picks = keys.map((key): AggregateCall => ({
    column: spellings.get(key.id) ?? key,
    fn: "any_value",
    args: [ref(key)],
  }));
  const grouped: Plan = {
    ...node,
    input: { kind: "project", input: node.input, items: [...columns.map(passThrough), ...added] },
    keys: node.keys.map((id) => foldedKeys.get(id) ?? id),
    calls: [...calls, ...picks],
  };
  const items = outputOf(node).map((column) => ({ column, expr: ref(spellings.get(column.id) ?? column) }));
  return { kind: "project", input: grouped, items };
}
