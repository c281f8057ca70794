/** The tests of a pair that deserve rows built for them. */
import { argsOf, literal, subexpressions, type Expr } from "../../../spec/model/expr.js";
import type { Plan } from "../../../spec/model/plan.js";
import { isComparison } from "../../../spec/model/scalar-functions.js";
import { nodesOf } from "../../../spec/model/traverse.js";
import type { SqlType } from "../../../spec/model/types.js";
import type { Value } from "../../../spec/model/values.js";
import { SAW_EQUAL, SAW_FALSE, SAW_TRUE, type Probes } from "../../../spec/program/probes.js";
import { changedValues } from "./changed-values.js";
import type { Clues } from "./clues.js";
import type { Coverage } from "./coverage.js";
import type { Random } from "./random.js";
import type { Field } from "./workspace.js";

export interface PlanTest {
  readonly probe: number;
  readonly side: number;
  readonly expr: Expr;
  /** The columns behind it. */
  readonly fields: readonly Field[];
  /** Its side's tests that read as it does, such as those of a view that is used twice. It is one of them. */
  readonly likes: readonly Expr[];
  /** The rewrite changed or added it, since the other side has fewer like it, or it is part of such a test or of a value that the rewrite changed. */
  readonly isChanged: boolean;
  /** One of its operands comes from a value that the rewrite changed. */
  readonly readsChange: boolean;
}

/** A pair's tests, and the columns behind whatever the rewrite changed. */
export interface Changes {
  readonly tests: readonly PlanTest[];
  readonly fields: readonly Field[];
  readonly constants: readonly { readonly value: Value; readonly fields: readonly Field[] }[];
}

/** A row is to reach the test and give it this outcome, and nothing else is to stop that row. */
export interface Aim {
  readonly test: PlanTest;
  readonly outcome: typeof SAW_TRUE | typeof SAW_FALSE | typeof SAW_EQUAL;
}

export const isOrdering = (expr: Expr): boolean =>
  expr.kind === "call" && isComparison(expr.fn) && expr.fn !== "eq" && expr.fn !== "ne";

export const comparesWith = (test: Expr, threshold: number): boolean =>
  argsOf(test).some((arg) => arg.kind === "literal" && Number(arg.value) === threshold);

const boundsOf = (expr: Expr): Value[] =>
  expr.kind === "search"
    ? expr.ranges.flatMap(({ low, high }) => [low, high].flatMap((bound) => (bound ? [bound.value] : [])))
    : [];

const takes = (column: SqlType, constant: SqlType): boolean =>
  !column.members &&
  column.kind !== "opaque" &&
  (column.kind === constant.kind || (column.kind === "decimal" && constant.kind === "integer"));

/** The constants of changed tests that the other side's lack, such as an item that left a long list. */
function loneConstants(changed: readonly PlanTest[]): Changes["constants"] {
  const all = changed.flatMap(({ expr, side, fields }) =>
    subexpressions(expr)
      .flatMap((part) =>
        part.kind === "search"
          ? boundsOf(part).map((value) => literal(value, part.operand.type))
          : part.kind === "literal"
            ? [part]
            : [],
      )
      .map(({ value, type }) => ({
        value,
        side,
        fields: fields.filter(({ space }) => takes(space.type, type)),
      })),
  );
  const bySide = [0, 1].map(
    (side) => new Set(all.filter((each) => each.side === side).map(({ value }) => value)),
  );
  return all.filter(({ value, side, fields }) => fields.length > 0 && !bySide[1 - side].has(value));
}

export function changesOf(probes: Probes, plans: readonly Plan[], clues: Clues): Changes {
  const numbers = new Map([...clues.usage.keys()].map((field, at) => [field, at]));
  const shapeOf = (expr: Expr): string => {
    if (expr.kind === "literal") return String(expr.value);
    if (expr.kind === "column" || expr.kind === "subquery")
      return `${expr.kind} ${clues
        .fieldsOf(expr)
        .map((field) => numbers.get(field))
        .sort()
        .join()}`;
    const parts = [...argsOf(expr).map(shapeOf), ...boundsOf(expr)];
    return `${expr.kind === "call" ? expr.fn : expr.kind}(${parts.join()})`;
  };
  const leftNodes = new Set(nodesOf(plans[0]));
  const byShape = plans.map(() => new Map<string, Expr[]>());
  const found = probes.list.flatMap((probe, index) => {
    if (probe.kind !== "predicate") return [];
    const [side, shape] = [leftNodes.has(probe.node) ? 0 : plans.length - 1, shapeOf(probe.expr)];
    const likes = byShape[side].get(shape) ?? [];
    byShape[side].set(shape, likes);
    likes.push(probe.expr);
    return [{ probe: index, side, expr: probe.expr, fields: clues.fieldsOf(probe.expr), likes, shape }];
  });
  const values = changedValues(plans, shapeOf);
  const unmatched = found.filter(({ shape, likes }) =>
    byShape.some((shapes) => (shapes.get(shape)?.length ?? 0) < likes.length),
  );
  const withinUnmatched = new Set(unmatched.flatMap(({ expr }) => subexpressions(expr)));
  const tests = found.map((test) => ({
    ...test,
    isChanged: values.behind.has(test.expr) || withinUnmatched.has(test.expr),
    readsChange: values.areReadBy(test.expr),
  }));
  const changed = [...values.operands, ...tests.flatMap(({ isChanged, expr }) => (isChanged ? [expr] : []))];
  return {
    tests,
    constants: loneConstants(tests.filter(({ isChanged }) => isChanged)),
    fields: [...new Set(changed.flatMap((expr) => clues.fieldsOf(expr)))],
  };
}

export class Aims {
  private readonly triesLeft = new Map<Aim, number>();

  constructor(
    tests: readonly PlanTest[],
    private readonly coverage: Coverage,
    tries: number,
    sizes: readonly number[],
  ) {
    for (const test of tests.filter(
      ({ fields, expr }) => fields.length > 0 || sizes.some((size) => comparesWith(expr, size)),
    )) {
      const outcomes: Aim["outcome"][] = [SAW_TRUE, SAW_FALSE];
      if (isOrdering(test.expr)) outcomes.push(SAW_EQUAL);
      for (const outcome of outcomes) this.triesLeft.set({ test, outcome }, tries);
    }
  }

  /** As often at a changed test as at an outcome that some test has never had. */
  pick(random: Random): Aim | undefined {
    const { triesLeft, coverage } = this;
    const aims = [...triesLeft.keys()];
    const kinds = [
      aims.filter(({ test }) => test.isChanged),
      aims.filter(({ test, outcome }) => (coverage.ever[test.probe] & outcome) === 0),
    ].filter((kind) => kind.length > 0);
    if (kinds.length === 0) return undefined;
    const aim = random.pick(random.pick(kinds));
    const left = (triesLeft.get(aim) as number) - 1;
    if (left > 0) triesLeft.set(aim, left);
    else triesLeft.delete(aim);
    return aim;
  }
}
