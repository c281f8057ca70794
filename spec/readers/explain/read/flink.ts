/** The operators of Flink's logical plans that Calcite lacks. They name columns, where Calcite's number them. */
import { aggregateType } from "../../../model/aggregate-functions.js";
import type { Doubt } from "../../../model/doubt.js";
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { allOf, literal, ref, type Expr } from "../../../model/expr.js";
import { DEFAULT_FRAME, newColumn, type Column, type Plan, type SortKey } from "../../../model/plan.js";
import { nodesOf, withFreshColumns } from "../../../model/traverse.js";
import { BIGINT } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import type { Cursor } from "./cursor.js";
import { Scope } from "./expressions.js";
import { oneOf, type Operator, type Parse } from "./operator.js";
import { filtered, project, type Output } from "./projections.js";
import { columnAt, isEmptyOfUnknownWidth, projected, relationOf, type Relation } from "./relation.js";
import { setOpOver } from "./set-ops.js";
import type { TermReader } from "./terms.js";
import { Windows } from "./windows.js";

const HIDDEN_NULL_ORDER: Doubt = {
  assumption: "a Rank places NULLs as the other side does, which its text does not show",
  reason: "the results differ only under one reading of a Rank, whose text does not show where NULLs sort",
};

/** Items between commas, up to the end of the attribute. */
function all<T>(cursor: Cursor, item: () => T): T[] {
  const items = cursor.done ? [] : [item()];
  while (items.length > 0 && cursor.take(",")) items.push(item());
  return items;
}

/** `a`, or `+(a, 1) AS b`. */
function readOutput(cursor: Cursor, terms: TermReader, input: Relation): Output {
  const term = terms.term();
  const alias = cursor.match(/AS ([^,}]+)/y)?.[1];
  return { term, name: alias ?? (term.kind === "ordinal" ? input.names[term.index] : "") };
}

function aColumn(input: Relation): Parse<Column> {
  return (cursor, terms) => {
    const term = terms.term();
    return term.kind === "ordinal" ? columnAt(input.columns, term.index) : cursor.fail();
  };
}

/** An input without rows whose names the text hides leaves nothing to read. */
function unlessEmpty(operator: Operator, bind: (input: Relation) => Relation): Relation {
  const [input] = operator.inputs(1);
  if (!isEmptyOfUnknownWidth(input)) return bind(input);
  operator.takeAll(() => true);
  return input;
}

/** `Calc(select=[a, +(b, 1) AS c], where=[>(a, 0)])` */
export function bindNamedCalc(operator: Operator): Relation {
  return unlessEmpty(operator, (input) => {
    const { names } = input;
    const outputs = operator.required(
      "select",
      (cursor, terms) => all(cursor, () => readOutput(cursor, terms, input)),
      { names },
    );
    const condition = operator.optional("where", (_, terms) => terms.term(), { names });
    const kept = condition ? filtered(operator, input, condition) : input;
    const windows = new Windows(kept);
    const result = project(operator, kept, outputs, windows);
    if (condition && !windows.isEmpty)
      throw new UnsupportedError("a Calc with both a condition and a window");
    return result;
  });
}

/** `Expand(projects=[{a, null AS b, 1 AS $e}, {null AS a, b, 2 AS $e}])`: every input row, once for each list. */
export function bindExpand(operator: Operator): Relation {
  return unlessEmpty(operator, (input) => {
    const lists = operator.required(
      "projects",
      (cursor, terms) =>
        all(cursor, () => (cursor.expect("{"), cursor.list("}", () => readOutput(cursor, terms, input)))),
      { names: input.names },
    );
    if (lists.length === 0) throw new InvalidPlanError("an Expand has no projection");
    // Each branch reads a copy of the input, and the copies would choose apart.
    if (lists.length > 1 && nodesOf(input.plan).some(choosesRows))
      throw new UnsupportedError("an Expand above an operator that has several right answers");
    const branches = lists.map((outputs) => {
      const { plan, names } = project(operator, input, outputs, new Windows(input));
      return relationOf(withFreshColumns(plan), names);
    });
    return setOpOver(operator, branches, "union", true);
  });
}

function choosesRows(node: Plan): boolean {
  if (node.kind === "sort") return node.fetch !== undefined || node.offset !== undefined;
  return node.kind === "window" && node.calls.some(({ fn }) => !/rank$/.test(fn));
}

/** Flink sorts NULL low unless the query says otherwise, and a Rank does not print which. */
function rankOrder(operator: Operator, input: Relation): SortKey[] {
  const { other, guesses } = operator.reading;
  const otherKeys = (other ? nodesOf(other) : []).flatMap((node) =>
    node.kind === "window" ? node.orderBy : node.kind === "sort" ? node.keys : [],
  );
  const sortsHigh = ({ descending, nullsFirst }: SortKey): boolean => descending === nullsFirst;
  const readKey = (cursor: Cursor, terms: TermReader, index: number): SortKey => {
    const { id } = aColumn(input)(cursor, terms);
    const descending = oneOf({ asc: false, desc: true })(cursor, terms);
    const likelier = sortsHigh(
      otherKeys.at(index) ?? otherKeys[0] ?? { descending, nullsFirst: !descending },
    );
    const high = otherKeys.some(sortsHigh) && guesses.settle(HIDDEN_NULL_ORDER, likelier);
    return { column: id, descending, nullsFirst: descending === high };
  };
  let count = 0;
  return operator.required(
    "orderBy",
    (cursor, terms) => all(cursor, () => readKey(cursor, terms, count++)),
    input,
  );
}

/** `rankStart=1, rankEnd=2`, or `rankEnd=column`. */
function rankRange(operator: Operator, input: Relation, rank: Expr): Expr {
  const scope = new Scope(operator, input);
  const { dialect } = operator.reading;
  const { start, end } = operator.required(
    "rankRange",
    (cursor, terms) => {
      const start = cursor.take("rankStart=") ? terms.term() : undefined;
      cursor.take(",");
      return { start, end: cursor.take("rankEnd=") ? terms.term() : undefined };
    },
    input,
  );
  const least = start ? scope.expr(start) : literal(1, BIGINT);
  const below = end ? [scope.at(end, () => call("le", [rank, scope.expr(end)], dialect))] : [];
  return allOf([call("ge", [rank, least], dialect), ...below]);
}

/** Keeps the rows whose rank lies in a range, and appends the rank if `select` has one more entry than the input. */
export function bindRank(operator: Operator): Relation {
  return unlessEmpty(operator, (input) => {
    const fn = operator.required(
      "rankType",
      oneOf({ rank: "rank", dense_rank: "dense_rank", row_number: "row_number" } as const),
    );
    const partition = operator.required(
      "partitionBy",
      (cursor, terms) => all(cursor, () => aColumn(input)(cursor, terms)),
      input,
    );
    const names = operator.required("select", (cursor) =>
      all(cursor, () => (cursor.match(/([^,=]+)(?:=\$\d+)?/y) ?? cursor.fail())[1]),
    );
    const column = newColumn("rank", aggregateType(fn, [], operator.reading.dialect));
    const ranked: Plan = {
      kind: "window",
      input: input.plan,
      partitionBy: partition.map(({ id }) => id),
      orderBy: rankOrder(operator, input),
      frame: DEFAULT_FRAME,
      calls: [{ column, fn, args: [] }],
    };
    const columns = [...input.columns, column];
    if (names.length !== columns.length && names.length !== input.columns.length)
      throw new InvalidPlanError(
        `the Rank selects ${names.length} columns, but its input has ${input.columns.length}`,
      );
    const kept: Plan = { kind: "filter", input: ranked, predicate: rankRange(operator, input, ref(column)) };
    return relationOf(
      projected(
        kept,
        names.map((name, index) => ({ name, expr: ref(columns[index]) })),
      ),
      names,
    );
  });
}

/** A watermark says when to emit rows, and changes none. */
export function bindWatermarkAssigner(operator: Operator): Relation {
  operator.ignore("rowtime", "watermark");
  return operator.inputs(1)[0];
}
