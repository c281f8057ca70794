/** Window functions, over rows that are all listed. */
import type { Expr } from "../../spec/model/expr.js";
import { withPickedType } from "../../spec/model/operands.js";
import { outputOf, type Window, type WindowCall } from "../../spec/model/plan.js";
import { NoProof, type Term } from "../smt/formula.js";
import { cellOf, constant, firstOf, known, nullCell, sortOf, type Cell } from "../values/cells.js";
import { keyOf } from "../values/context.js";
import { BAG_FUNCTIONS, bagValue, countedRows } from "./aggregate-calls.js";
import { sortsBefore, totalOrder } from "./ordering.js";
import { countRows, together, where, type Place, type SymbolicRelation, type Side } from "./relation.js";

/** With BAG_FUNCTIONS, these are all that have an encoding. */
export const POSITIONAL_FUNCTIONS: readonly string[] = [
  ...["row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile"],
  ...["lag", "lead", "first_value", "last_value", "nth_value"],
];

function amountOf(arg: Expr | undefined): number {
  if (arg === undefined) return 1;
  if (arg.kind !== "literal" || typeof arg.value !== "number")
    throw new NoProof("a window function's offset is no constant");
  return arg.value;
}

/** Rows are named by their index. `i` is some other row, and `j` the current one. */
class Partitions {
  readonly before: (i: number, j: number) => Term;

  constructor(
    private readonly side: Side,
    private readonly node: Window,
    private readonly rows: SymbolicRelation,
    private readonly place: Place,
  ) {
    // Where ties make no difference, any one order serves.
    const ranks = side.program.choices.has(node) ? side.choice(rows) : rows.map(() => side.f.zero);
    const ties =
      node.tiesBy === undefined ? [] : [{ column: node.tiesBy, descending: false, nullsFirst: false }];
    this.before = totalOrder(side.f, rows, [...node.orderBy, ...ties], ranks);
  }

  private shares(i: number, j: number): Term {
    return together(this.side.f, this.rows[i], this.rows[j], this.node.partitionBy);
  }

  private precedes(i: number, j: number): Term {
    return sortsBefore(this.side.f, this.rows[i], this.rows[j], this.node.orderBy);
  }

  private arePeers(i: number, j: number): Term {
    return together(
      this.side.f,
      this.rows[i],
      this.rows[j],
      this.node.orderBy.map(({ column }) => column),
    );
  }

  /** Counts within the partition of `j`. */
  private count(j: number, test: (i: number) => Term): Term {
    const { f } = this.side;
    return countRows(f, this.rows, (_, i) => f.and(this.shares(i, j), test(i)));
  }

  private position(j: number): Term {
    return this.count(j, (i) => this.before(i, j));
  }

  private groupsBefore(j: number): Term {
    const { f } = this.side;
    const repeats = (i: number): Term =>
      f.some(
        this.rows.slice(0, i).map(({ present }, k) => f.and(present, this.shares(k, i), this.arePeers(k, i))),
      );
    return this.count(j, (i) => f.and(this.precedes(i, j), f.not(repeats(i))));
  }

  /** That `i` is not beyond one bound of the frame of `j`. `direction` is 1 for its end, and -1 for its start. */
  private isInside(i: number, j: number, offset: number, direction: 1 | -1): Term {
    const { f } = this.side;
    const { frame, orderBy, input } = this.node;
    if (!Number.isFinite(offset)) return f.boolean(offset * direction > 0);
    const notBeyond = (at: Term, edge: Term): Term =>
      direction > 0 ? f.atMost(at, edge) : f.atMost(edge, at);
    const [early, late] = direction > 0 ? [j, i] : [i, j];
    if (offset === 0)
      return f.not(frame.unit === "rows" ? this.before(early, late) : this.precedes(early, late));
    if (frame.unit !== "range") {
      const [other, own] = [i, j].map((row) =>
        frame.unit === "rows" ? this.position(row) : this.groupsBefore(row),
      );
      return notBeyond(other, f.sum([own, f.number(offset)]));
    }
    const key = orderBy.length === 1 ? outputOf(input).find(({ id }) => id === orderBy[0].column) : undefined;
    if (!key || key.type.guessed || !["integer", "decimal", "date", "timestamp"].includes(key.type.kind))
      throw new NoProof("a RANGE offset on this key has no encoding");
    const [other, own] = [i, j].map((row) => cellOf(this.rows[row].cells, key.id));
    const [hasNull, byPeers] = [f.or(other.isNull, own.isNull), f.not(this.precedes(early, late))];
    if (hasNull === f.true) return byPeers;
    const signed = ({ value }: Cell): Term => (orderBy[0].descending ? f.negate(value) : value);
    return f.ite(
      hasNull,
      byPeers,
      notBeyond(signed(other), f.sum([signed(own), constant(f, offset, key.type).value])),
    );
  }

  private isInFrame(i: number, j: number): Term {
    const { f } = this.side;
    const { start, end, exclude } = this.node.frame;
    const [self, peer] = [f.boolean(i === j), this.arePeers(i, j)];
    const excluded = exclude && { currentRow: self, group: peer, ties: f.and(peer, f.not(self)) }[exclude];
    return f.and(
      this.shares(i, j),
      this.isInside(i, j, start, -1),
      this.isInside(i, j, end, 1),
      f.not(excluded ?? f.false),
    );
  }

  private valueAt(i: number, expr: Expr): Cell {
    return this.side.over(this.rows[i], this.place, (value) => value(expr));
  }

  /** The argument of the nth eligible row, counted forward if `nth` is positive and backward if it is negative. */
  private pick(call: WindowCall, nth: number, isEligible: (i: number) => Term, otherwise: Cell): Cell {
    const { f } = this.side;
    const values = this.rows.map((_, i) => this.valueAt(i, call.args[0]));
    const counts = (i: number): Term =>
      f.and(isEligible(i), call.ignoreNulls ? f.not(values[i].isNull) : f.true);
    const options = this.rows.map(({ present }, i): [Term, Cell] => {
      const passed = countRows(f, this.rows, (_, k) =>
        f.and(counts(k), nth > 0 ? this.before(k, i) : this.before(i, k)),
      );
      return [f.and(present, counts(i), f.equal(passed, f.number(Math.abs(nth) - 1))), values[i]];
    });
    return firstOf(f, options, otherwise);
  }

  result(call: WindowCall, j: number): Cell {
    const { side, rows, place } = this;
    const { f } = side;
    const { fn, args, column } = call;
    const inFrame = (i: number): Term => this.isInFrame(i, j);
    if (BAG_FUNCTIONS.includes(fn)) {
      const frame = where(f, rows, (_, i) => inFrame(i));
      return bagValue(side, call, { rows: countedRows(side, call, () => frame, place) }, place.view);
    }
    if (call.filter || call.distinct)
      throw new NoProof(`${fn.toUpperCase()} with FILTER or DISTINCT has no encoding`);
    const rank = (): Term => this.count(j, (i) => this.precedes(i, j));
    const ofSize = (...terms: Term[]): Cell =>
      known(
        f,
        f.unknown(keyOf([fn, column.type]), sortOf(column.type), [...terms, this.count(j, () => f.true)]),
      );
    switch (fn) {
      case "row_number":
        return known(f, f.sum([this.position(j), f.one]));
      case "rank":
        return known(f, f.sum([rank(), f.one]));
      case "dense_rank":
        return known(f, f.sum([this.groupsBefore(j), f.one]));
      case "percent_rank":
        return ofSize(rank());
      case "cume_dist":
        return ofSize(this.count(j, (i) => this.precedes(j, i)));
      case "ntile":
        return ofSize(this.position(j), f.number(amountOf(args[0])));
      case "first_value":
        return this.pick(call, 1, inFrame, nullCell(f));
      case "last_value":
        return this.pick(call, -1, inFrame, nullCell(f));
      case "nth_value":
        return this.pick(call, amountOf(args[1]), inFrame, nullCell(f));
      case "lag":
      case "lead": {
        const offset = amountOf(args[1]) * (fn === "lag" ? -1 : 1);
        if (offset === 0) return this.valueAt(j, args[0]);
        const isBeyond = (i: number): Term =>
          f.and(this.shares(i, j), offset > 0 ? this.before(j, i) : this.before(i, j));
        return this.pick(call, offset, isBeyond, args.length > 2 ? this.valueAt(j, args[2]) : nullCell(f));
      }
      default:
        throw new NoProof(`the window function ${fn} has no encoding`);
    }
  }
}

export function windowRows(side: Side, node: Window, place: Place): SymbolicRelation {
  const rows = side.rowsOf(node.input, place);
  const live = side.liveOutput(node);
  const calls = node.calls
    .filter(({ column }) => live.includes(column))
    .map((call) => withPickedType(call, side.dialect));
  if (calls.length === 0) return rows;
  const partitions = new Partitions(side, node, rows, place);
  return rows.map((row, j) => ({
    ...row,
    cells: new Map([
      ...row.cells,
      ...calls.map((call) => [call.column.id, partitions.result(call, j)] as const),
    ]),
  }));
}
