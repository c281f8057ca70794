/**
 * Every database, of any size. A table is an unknown set of row ids, and a column an unknown function of them.
 *
 * An output row is derived from one row of each of a few scans, at most k(T) of table T. Whether a derivation
 * counts may depend on the whole database: on a partner's existence, on a group's total, or on its being the
 * first of its group. Those questions are put to the whole tables, with quantifiers. With their answers fixed, a
 * row's multiplicity is a sum over derivations, of terms that each depend on at most k(T) rows of T. By inclusion
 * and exclusion, two such sums that agree on every sample of up to k(T) rows agree on the whole.
 *
 * COUNT and SUM of a group are sums of the same form. So two of them are equal unless they differ on a sample.
 * MIN and MAX are the values that some row has and none beats.
 *
 * An operator that counts or ranks rows in another way stands as an unknown table, which both sides share if
 * they spell it alike. Then a proof holds whatever that table holds, and a model refutes nothing.
 */
import { tableKey, type Catalog, type Table } from "../../spec/model/catalog.js";
import { hasLimit, outputOf, type Plan } from "../../spec/model/plan.js";
import { freeColumnsOf, inputsOf, nodesOf } from "../../spec/model/traverse.js";
import { NoProof, type Sort, type Term } from "../smt/formula.js";
import { cellOf, sortOf, type Cell } from "../values/cells.js";
import type { Shared } from "../values/context.js";
import {
  anyRow,
  type Bag,
  type SymbolicRelation,
  type Side,
  type SymbolicRow,
  type View,
} from "../plans/relation.js";
import { assumeConstraints, declared, storedCell } from "./stored.js";
import { structureOf } from "./structure.js";

/** For each table, the most of its rows in one derivation. */
type Degrees = ReadonlyMap<string, number>;

interface Total {
  readonly side: Side;
  readonly input: Plan;
  readonly measure: string;
  readonly value: Term;
  over(sample: View): Term;
}

/** Each pair of totals costs a sample of its own. */
const MOST_COMPARED_TOTALS = 48;

function isOpaque(plan: Plan): boolean {
  if (plan.kind === "aggregate")
    return plan.calls.some(({ fn }) => fn === "any_value" || fn === "single_value");
  if (plan.kind === "sort") return hasLimit(plan) && plan.fetch !== 0;
  return plan.kind === "window" || (plan.kind === "setOp" && plan.all && plan.op !== "union");
}

function tableName(plan: Plan): string | undefined {
  if (plan.kind === "scan") return `table ${tableKey(plan.table)}`;
  return isOpaque(plan) ? `plan ${structureOf(plan)}` : undefined;
}

function merged(all: readonly Degrees[], merge: (a: number, b: number) => number): Degrees {
  const degrees = new Map<string, number>();
  for (const [name, degree] of all.flatMap((each) => [...each]))
    degrees.set(name, merge(degrees.get(name) ?? 0, degree));
  return degrees;
}

function degreesOf(plan: Plan): Degrees {
  const name = tableName(plan);
  if (name !== undefined) return new Map([[name, 1]]);
  if (plan.kind !== "join") return merged(inputsOf(plan).map(degreesOf), Math.max);
  const keepsLeftAlone = plan.joinType === "semi" || plan.joinType === "anti" || plan.joinType === "mark";
  return keepsLeftAlone ? degreesOf(plan.left) : merged(inputsOf(plan).map(degreesOf), (a, b) => a + b);
}

export class UnboundedDatabase {
  readonly whole = this.view(false, (side) => this.everyId(side));
  readonly members = this.view(true, (side) => this.everyId(side));
  /** Some plan stands as a table, so what it may raise has not been looked at. */
  hasOpaquePart = false;
  private readonly read = new Map<Table, Set<number>>();
  private readonly totals = new Map<Term, Total>();
  private samples = 0;

  constructor(
    private readonly shared: Shared,
    private readonly catalog: Catalog,
  ) {}

  private everyId(side: Side): [Term, Term][] {
    return [[side.variable(), side.f.true]];
  }

  /** Any part of the database that is large enough for one derivation of any of the plans. */
  sample(plans: readonly Plan[]): View {
    const { f } = this.shared;
    const degrees = merged(plans.map(degreesOf), Math.max);
    const sample = this.samples++;
    return this.view(false, (_, name) => {
      const size = degrees.get(name);
      if (size === undefined) throw new Error("a sample lacks a table");
      const ids = Array.from({ length: size }, (_, index) =>
        f.unknown(`id ${sample} ${index} ${name}`, "Int"),
      );
      for (let index = 1; index < size; index++) f.assume(f.less(ids[index - 1], ids[index]));
      return ids.map((id, index) => [id, f.unknown(`sampled ${sample} ${index} ${name}`, "Bool")]);
    });
  }

  /** `idsOf` gives the ids that a scan sees, each with the condition under which it does. */
  private view(ignoresDuplicates: boolean, idsOf: (side: Side, table: string) => [Term, Term][]): View {
    const [whole, members] = [(): View => this.whole, (): View => this.members];
    return {
      get whole() {
        return whole();
      },
      get members() {
        return members();
      },
      ignoresDuplicates,
      listsAll: false,
      stored: (side, plan) => {
        const name = tableName(plan);
        return name === undefined ? undefined : this.rowsOf(side, plan, name, idsOf(side, name));
      },
      total: (side, bag, measure, sort, weight) => this.total(side, bag, measure, sort, weight),
      best: (side, bag, sort, beats) => this.best(side, bag, sort, beats),
    };
  }

  private holds(name: string, id: Term): Term {
    return this.shared.f.unknown(`holds ${name}`, "Bool", [id]);
  }

  private cellAt(table: Table, position: number, id: Term): Cell {
    return storedCell(this.shared, `${position} ${tableKey(table)}`, table.columns[position], [id]);
  }

  private rowsOf(side: Side, plan: Plan, name: string, ids: readonly [Term, Term][]): SymbolicRelation {
    const { f } = side;
    const columns = outputOf(plan);
    const positions = side.liveOutput(plan).map((column) => columns.indexOf(column));
    const table = plan.kind === "scan" ? declared(this.catalog, plan.table) : undefined;
    if (table) this.read.set(table, new Set([...(this.read.get(table) ?? []), ...positions]));
    else this.admitOpaque(side, plan);
    const cellAt = (at: number, id: Term): Cell =>
      table
        ? this.cellAt(table, at, id)
        : {
            isNull: f.unknown(`null ${at} ${name}`, "Bool", [id]),
            value: f.unknown(`value ${at} ${name}`, sortOf(columns[at].type), [id]),
          };
    return ids.map(([id, seen]) => ({
      present: f.and(seen, this.holds(name, id)),
      cells: new Map(positions.map((at) => [columns[at].id, cellAt(at, id)])),
      path: [id],
      variables: id.variables,
      worker: f.zero,
    }));
  }

  /** The left side can repeat a choice of the right's. But one table cannot stand for two choices. */
  private admitOpaque({ program }: Side, plan: Plan): void {
    this.hasOpaquePart = true;
    if (freeColumnsOf(plan).length > 0) throw new NoProof("a correlated subquery limits or ranks its rows");
    const choices = nodesOf(program.plan)
      .filter((node) => program.choices.has(node))
      .map(structureOf);
    if (new Set(choices).size < choices.length) throw new NoProof("one arbitrary choice is made twice");
  }

  /** What a call gives for a group, as a function of the group's keys. Calls that are spelled alike share it. */
  private resultOf({ f }: Side, { group }: Bag, measure: string, sort: Sort): { input: Plan; value: Term } {
    if (!group) throw new Error("a window's frame has no identity");
    const { node, call, keys, identity } = group;
    // The other calls may read correlated columns, which would shift the arguments.
    const isCorrelated = freeColumnsOf(node).length > 0;
    const alone: Plan = {
      ...node,
      keys,
      groupingSets: undefined,
      calls: isCorrelated ? [...node.calls, call] : [call],
    };
    return { input: node.input, value: f.unknown(`${measure} ${structureOf(alone)}`, sort, identity) };
  }

  private total(side: Side, bag: Bag, measure: string, sort: Sort, weight: (row: SymbolicRow) => Term): Term {
    const { f } = side;
    const { input, value } = this.resultOf(side, bag, measure, sort);
    if (value.variables.length > 0 || this.totals.has(value)) return value;
    const over = (sample: View): Term =>
      f.sum(bag.rows(sample).map((row) => f.ite(row.present, weight(row), f.zero)));
    this.totals.set(value, { side, input, measure, value, over });
    const isFilled = anyRow(f, bag.rows(this.members));
    f.assume(f.ite(isFilled, measure === "count" ? f.less(f.zero, value) : f.true, f.equal(value, f.zero)));
    return value;
  }

  private best(side: Side, bag: Bag, sort: Sort, beats: (a: Term, b: Term) => Term): Term {
    const { f } = side;
    const { value } = this.resultOf(side, bag, "best", sort);
    if (value.variables.length > 0) return value;
    const rows = bag.rows(this.members);
    const anyWith = (test: (own: Term) => Term): Term =>
      anyRow(f, rows, ({ cells }) => test(cellOf(cells, 0).value));
    f.assume(f.not(anyWith((own) => beats(own, value))));
    f.assume(
      f.implies(
        anyRow(f, rows),
        anyWith((own) => f.equal(own, value)),
      ),
    );
    return value;
  }

  /** Call it once the plans are encoded. */
  constrain(left: Side): void {
    const { f } = this.shared;
    const totals = [...this.totals.values()];
    const pairs = totals
      .filter(({ side }) => side === left)
      .flatMap((a) => totals.filter((b) => b.side !== left && b.measure === a.measure).map((b) => [a, b]));
    for (const [a, b] of pairs.slice(0, MOST_COMPARED_TOTALS)) {
      const sample = this.sample([a.input, b.input]);
      const [x, y] = [a, b].map(({ side, over }) => side.hazards.ignored(() => over(sample)));
      f.assume(f.implies(f.equal(x, y), f.equal(a.value, b.value)));
    }
    assumeConstraints(this.shared, this.read, (table) => {
      const id = left.variable();
      return [
        {
          id,
          present: this.holds(`table ${tableKey(table)}`, id),
          cellAt: (at) => this.cellAt(table, at, id),
        },
      ];
    });
  }
}
