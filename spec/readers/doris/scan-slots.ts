/**
 * A scan does not print its slots. Each is found from its name and from where the plan uses it. Doris numbers
 * a scan's slots in the order of its table's columns, which settles most of what that leaves open.
 */
import type { Table } from "../../model/catalog.js";
import { is, type Item } from "../sql/text/tokens.js";
import { slotsIn } from "./expressions.js";
import type { SlotId } from "./lexer.js";
import { listOf, operatorsOf, type Operator } from "./tree.js";

/** For each slot, its scan and the position of its column. */
export type ScanSlots = ReadonlyMap<SlotId, Source>;

export interface Source {
  readonly scan: Operator;
  readonly position: number;
}

export const MAX_READINGS = 16;

/** The attributes that read slots of the operator's inputs. */
const USES = [
  ...["outputExprs", "projects", "predicates", "groupByExpr", "outputExpr", "orderKeys", "partitionKeys"],
  ...[
    "hashCondition",
    "otherCondition",
    "markCondition",
    "windowFrameGroup",
    "groupingSets",
    "outputExpressions",
  ],
];
/** These output only the slots that they list. */
const CLOSED = /^(Project|\w*HashAggregate|Repeat|Union|Intersect|Except|CTEConsumer)$/;

export function lazySlotsOf(operator: Operator): SlotId[] {
  const [group] = operator.name === "LazyMaterialize" ? operator.allItems() : [];
  const items = group?.kind === "group" ? group.items : [];
  return slotsIn(items.slice(items.findIndex((item) => is(item, "lazyslots"))));
}

export function shuffledSlotsOf(operator: Operator): SlotId[] {
  return operator.list("orderedShuffledColumns").map(([item]) => Number(item?.text));
}

function usesOf(operator: Operator): SlotId[] {
  if (operator.name === "Distribute")
    return operator.has("orderedShuffledColumns") ? shuffledSlotsOf(operator) : [];
  return USES.flatMap((attribute) => (operator.has(attribute) ? slotsIn(operator.value(attribute)) : []));
}

/** A semi or anti join outputs one side. */
function outputInputs(operator: Operator): readonly Operator[] {
  const side = operator.has("type") ? /(LEFT|RIGHT)_(SEMI|ANTI)/.exec(operator.word("type"))?.[1] : undefined;
  return side === undefined
    ? operator.inputs
    : operator.inputs.filter((_, index) => (index === 0) === (side === "LEFT"));
}

export interface SlotProblem {
  readonly root: Operator;
  readonly names: ReadonlyMap<SlotId, string>;
  /** In the order in which the query probably names them. */
  readonly scans: ReadonlyMap<Operator, Table>;
  /** Slots that pass through every operator until they are fetched. */
  readonly lazy: ReadonlySet<SlotId>;
  /** Runs `action`, and places any error at the operator. */
  at<T>(operator: Operator, action: () => T): T;
}

function candidatesOf({ root, names, scans, lazy, at }: SlotProblem): Map<SlotId, Source[]> {
  const operators = operatorsOf(root);
  const uses = new Map(operators.map((operator) => [operator, at(operator, () => usesOf(operator))]));
  const suppliers = (operator: Operator, id: SlotId): Operator[] => {
    if (scans.has(operator)) return [operator];
    if (CLOSED.test(operator.name) && !uses.get(operator)?.includes(id) && !lazy.has(id)) return [];
    return outputInputs(operator).flatMap((input) => suppliers(input, id));
  };
  const candidates = new Map<SlotId, Source[]>();
  const narrow = (ids: Iterable<SlotId>, inputs: readonly Operator[]): void => {
    for (const id of ids) {
      const name = names.get(id)?.toLowerCase();
      const all = [...scans].flatMap(([scan, { columns }]) => {
        const position = columns.findIndex((column) => column.name.toLowerCase() === name);
        return position < 0 ? [] : [{ scan, position }];
      });
      const below = inputs.flatMap((input) => suppliers(input, id));
      const sources = (candidates.get(id) ?? all).filter(({ scan }) => below.includes(scan));
      // Where a use fits no scan, reading that operator reports it.
      if (sources.length > 0) candidates.set(id, sources);
    }
  };
  const producers = operators.filter(({ name }) => name === "CTEProducer");
  const defined = new Set<SlotId>();
  for (const operator of operators.toReversed()) {
    at(operator, () => {
      const valueOf = (attribute: string): Item[] =>
        operator.has(attribute) ? operator.value(attribute) : [];
      if (operator.name === "EmptyRelation") slotsIn(valueOf("projects")).forEach((id) => defined.add(id));
      for (const attribute of [...USES, "virtualColumns"])
        slotsIn(valueOf(attribute), true).forEach((id) => defined.add(id));
      narrow(uses.get(operator) ?? [], operator.inputs);
      narrow(lazySlotsOf(operator), operator.inputs);
      if (scans.has(operator))
        narrow(slotsIn([...valueOf("operativeSlots"), ...valueOf("virtualColumns")]), [operator]);
      operator.optionalList("regularChildrenOutputs").forEach((slots, index) => {
        narrow(
          slotsIn(listOf(slots, "regularChildrenOutputs").flat()),
          operator.inputs.slice(index, index + 1),
        );
      });
      for (const id of slotsIn([...valueOf("outputs"), ...valueOf("MarkJoinSlotReference")])) defined.add(id);
      for (const [own, , produced] of operator.optionalList("map")) {
        slotsIn([own]).forEach((id) => defined.add(id));
        const cte = (other: Operator): string | undefined => other.value("cteId").at(-1)?.text;
        if (produced)
          narrow(
            slotsIn([produced]),
            producers.filter((producer) => cte(producer) === cte(operator)),
          );
      }
    });
  }
  return new Map([...candidates].filter(([id]) => !defined.has(id)));
}

/** The ways to give each slot a column of a scan, the likeliest first. One more than MAX_READINGS at most. */
export function assignScanSlots(problem: SlotProblem): ScanSlots[] {
  const slots = [...candidatesOf(problem)].sort(([a, of], [b, other]) => of.length - other.length || a - b);
  const found: ScanSlots[] = [];
  const assigned = new Map<SlotId, Source>();
  const extend = (index: number): void => {
    if (index === slots.length) return void found.push(new Map(assigned));
    const [id, sources] = slots[index];
    const others = ({ scan }: Source): [SlotId, Source][] =>
      [...assigned].filter(([, other]) => other.scan === scan);
    const inStep = (source: Source): boolean =>
      others(source).some(([otherId, other]) => otherId - other.position === id - source.position);
    const free = sources.filter((source) =>
      others(source).every(([, other]) => other.position !== source.position),
    );
    const untouched = free.filter((source) => others(source).length === 0);
    const options = [free.filter(inStep), untouched, free].find((some) => some.length > 0);
    // A second slot for one column is no column of the scan, and reading its use says so.
    if (!options) return extend(index + 1);
    for (const source of options) {
      if (found.length > MAX_READINGS) return;
      assigned.set(id, source);
      extend(index + 1);
      assigned.delete(id);
    }
  };
  extend(0);
  const most = Math.max(...found.map(({ size }) => size));
  return found.filter(({ size }) => size === most);
}
