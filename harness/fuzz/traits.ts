/** What a failing query is made of, by which two failures of one rule are told to be of one fault or of two. */
import { DIALECTS } from "../../spec/model/dialect.js";
import { subexpressions, type Expr } from "../../spec/model/expr.js";
import type { Plan } from "../../spec/model/plan.js";
import { exprsOf, nodesOf } from "../../spec/model/traverse.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import { catalogOf } from "../cases/catalogs.js";
import type { GeneratedCase } from "./generate/index.js";

export interface Traits {
  /** Clauses that an operator can do without, such as FILTER. One that survives shrinking is the fault's cause. */
  readonly clauses: readonly string[];
  /** Kinds of operator, and functions. */
  readonly parts: readonly string[];
  /** An aggregate has no keys. Shrinking drops keys whether or not the fault needs that. */
  readonly total: boolean;
}

export const NO_TRAITS: Traits = { clauses: [], parts: [], total: false };

/** Functions that one fault tends to get wrong together. */
const FAMILIES: readonly (readonly [members: RegExp, family: string])[] = [
  [/^(lt|le|gt|ge|ne)$/, "inequality"],
  [/^(min|max)$/, "extreme"],
];

const familyOf = (name: string): string => FAMILIES.find(([members]) => members.test(name))?.[1] ?? name;

function clausesOf(node: Plan): (string | false)[] {
  switch (node.kind) {
    case "aggregate":
      return [
        node.groupingSets !== undefined && "grouping sets",
        node.calls.some((call) => call.distinct) && "DISTINCT call",
        node.calls.some((call) => call.filter) && "FILTER",
      ];
    case "sort":
      return [(node.offset ?? 0) > 0 && "OFFSET"];
    case "setOp":
      return [node.inputs.length > 2 && "third branch"];
    case "window":
      return [node.frame.exclude !== undefined && "EXCLUDE"];
    default:
      return [];
  }
}

function partsOf(node: Plan): string[] {
  switch (node.kind) {
    case "join":
      return [node.lateral ? "lateral" : `${node.joinType === "right" ? "left" : node.joinType} join`];
    case "setOp":
      return [`${node.op}${node.all ? " all" : ""}`];
    case "aggregate":
    case "window":
      return [node.kind, ...node.calls.map(({ fn }) => familyOf(fn))];
    case "sort":
      return [node.fetch === undefined ? "sort" : "limit"];
    default:
      return [];
  }
}

function partOf(expr: Expr): string[] {
  if (expr.kind === "subquery") return [`${expr.form} subquery`];
  return expr.kind === "call" ? [familyOf(expr.fn)] : [];
}

/** The SQL parser must be loaded, and the query must bind. */
export function traitsOf({ schema, sql, dialect: name }: GeneratedCase): Traits {
  const dialect = DIALECTS[name];
  const nodes = nodesOf(parseStatement(sql, catalogOf({ text: schema }, dialect), dialect).plan);
  const exprs = nodes.flatMap(exprsOf).flatMap((expr) => subexpressions(expr));
  return {
    clauses: [...new Set(nodes.flatMap(clausesOf).filter((clause) => clause !== false))],
    parts: [...new Set([...nodes.flatMap(partsOf), ...exprs.flatMap(partOf)])],
    total: nodes.some((node) => node.kind === "aggregate" && node.keys.length === 0),
  };
}

/** Whether `query` has all that the fault of the shrunk query `known` seems to need, but perhaps for its total. */
export function resembles(known: Traits, query: Traits): boolean {
  const kind = known.clauses.length > 0 ? "clauses" : "parts";
  return known[kind].every((trait) => query[kind].includes(trait));
}

/** The same, with no room for doubt. */
export function explains(known: Traits, query: Traits): boolean {
  return resembles(known, query) && (known.clauses.length > 0 || !known.total || query.total);
}
