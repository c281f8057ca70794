/** Makes a plan mean what it means on the dialect's engine, and marks where that is in doubt. */
import type { Dialect, DialectName } from "../../model/dialect.js";
import type { Caution, Doubt } from "../../model/doubt.js";
import { argsOf, mapArgs, type Expr } from "../../model/expr.js";
import { type AggregateCall, type ColumnId, type Plan, type WindowCall } from "../../model/plan.js";
import { exprsOf, mapExprs, nodesOf, separateRepeatedSubqueries, transformUp } from "../../model/traverse.js";
import type { Value } from "../../model/values.js";
import type { RunAborted } from "../aborts.js";
import { watched } from "./build.js";
import { CALCITE } from "./calcite.js";
import type { Departures, Hazard, Site, Surroundings } from "./departure.js";
import { DORIS } from "./doris.js";
import { MYSQL } from "./mysql.js";
import { UNSIGNED_ARITHMETIC } from "./numbers.js";
import { PINOT } from "./pinot.js";
import { signatureOf, uncalibrated } from "./signatures.js";
import { mapKeeping, withField } from "../../model/lists.js";

/** The model is PostgreSQL's meaning. */
const DEPARTURES: Readonly<Record<DialectName, Departures>> = {
  standard: { restatements: [], hazards: [UNSIGNED_ARITHMETIC], unraised: new Map() },
  calcite: CALCITE,
  pinot: PINOT,
  mysql: MYSQL,
  doris: DORIS,
};

function siteOf(expr: Expr, isResult: boolean): Site | undefined {
  const name =
    expr.kind === "call" ? expr.fn : expr.kind === "cast" || expr.kind === "search" ? expr.kind : "";
  return name === "" ? undefined : { name, args: argsOf(expr), type: expr.type, isResult };
}

const siteOfCall = ({ fn, args, column }: AggregateCall | WindowCall): Site => ({
  name: fn,
  args,
  type: column.type,
  isResult: false,
});

function restated(written: Expr, isResult: boolean, surroundings: Surroundings): Expr {
  const expr = mapArgs(written, (arg) => restated(arg, false, surroundings));
  const site = siteOf(expr, isResult);
  for (const { of, as } of DEPARTURES[surroundings.dialect.name].restatements) {
    const meaning = site && of.includes(site.name) && as(expr, site, surroundings);
    if (meaning) return meaning;
  }
  return expr;
}

function testOf({ when, whenAt, evenWithNull }: Hazard, site: Site): Caution["when"] {
  const test = whenAt?.(site) ?? (when && ((values: readonly Value[]) => when(values, site)));
  return !test || evenWithNull ? test : (values) => !values.includes(null) && test(values);
}

function cautionsAt(site: Site, dialect: Dialect): Caution[] {
  const signature = dialect.isBeingCalibrated ? undefined : signatureOf(site);
  const doubt = signature && uncalibrated(signature, dialect.name);
  if (doubt) return [{ doubt }];
  return DEPARTURES[dialect.name].hazards
    .filter(({ of, where }) => of.includes(site.name) && (!where || where(site)))
    .map((hazard) => ({ doubt: hazard.doubt, when: testOf(hazard, site) }));
}

function cautioned(written: Expr, isResult: boolean, dialect: Dialect): Expr {
  const expr = mapArgs(written, (arg) => cautioned(arg, false, dialect));
  const site = siteOf(expr, isResult);
  const cautions = site && !("cautions" in expr) ? cautionsAt(site, dialect) : [];
  return cautions.length > 0 ? ({ ...expr, cautions } as Expr) : expr;
}

/** An aggregate's cautions go on its first argument. */
function cautionedCall<C extends AggregateCall | WindowCall>(call: C, dialect: Dialect): C {
  const [first, ...others] = call.args;
  const cautions = first ? cautionsAt(siteOfCall(call), dialect) : [];
  if (cautions.length === 0) return call;
  return { ...call, args: [watched(first, cautions), ...others] };
}

/** The columns of the plan's last projection, if only a sort or an exchange follows it. */
function resultIds(plan: Plan): ReadonlySet<ColumnId> {
  if (plan.kind === "sort" || plan.kind === "exchange") return resultIds(plan.input);
  const computed = plan.kind === "project" ? plan.items.filter(({ expr }) => expr.kind !== "column") : [];
  return new Set(computed.map(({ column }) => column.id));
}

export function withDepartures(plan: Plan, dialect: Dialect): Plan {
  const [stored, averages] = [new Set<ColumnId>(), new Set<ColumnId>()];
  for (const node of nodesOf(plan)) {
    if (node.kind === "scan") node.columns.forEach(({ id }) => stored.add(id));
    if (node.kind === "aggregate" || node.kind === "window")
      for (const { fn, column } of node.calls) if (fn === "avg") averages.add(column.id);
  }
  const isStored = (expr: Expr): boolean => expr.kind === "column" && stored.has(expr.id);
  const isAverage = (expr: Expr): boolean => expr.kind === "column" && averages.has(expr.id);
  const surroundings = { dialect, isStored, isAverage };
  const results = resultIds(plan);
  let wasRestated = false;
  const departed = transformUp(plan, (written) => {
    const isResult = written.kind === "project" && written.items.some(({ column }) => results.has(column.id));
    const node = mapExprs(written, (expr) => {
      const meaning = restated(expr, isResult, surroundings);
      wasRestated ||= meaning !== expr;
      return cautioned(meaning, isResult, dialect);
    });
    if (node.kind === "aggregate")
      return withField(
        node,
        "calls",
        mapKeeping(node.calls, (call) => cautionedCall(call, dialect)),
      );
    if (node.kind === "window")
      return withField(
        node,
        "calls",
        mapKeeping(node.calls, (call) => cautionedCall(call, dialect)),
      );
    const { operators = [] } = DEPARTURES[dialect.name];
    return operators.reduce((soFar: Plan, restate) => restate(soFar, surroundings), node);
  });
  // A restatement may repeat an argument.
  return wasRestated ? separateRepeatedSubqueries(departed) : departed;
}

/** Why the engine may not raise this error. Undefined if it does. */
export function doubtAboutError(abort: RunAborted, dialect: Dialect): Doubt | undefined {
  return DEPARTURES[dialect.name].unraised.get(abort);
}

/** Every use in a plan, for calibration to count. */
export function sitesOf(plan: Plan): Site[] {
  const within = (expr: Expr): Site[] => [siteOf(expr, false) ?? [], ...argsOf(expr).map(within)].flat();
  return nodesOf(plan).flatMap((node) => [
    ...(node.kind === "aggregate" || node.kind === "window" ? node.calls.map(siteOfCall) : []),
    ...exprsOf(node).flatMap(within),
  ]);
}
