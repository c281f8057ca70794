/**
 * Varies and shrinks a query that a user wrote, as text. So whatever made their rule fire stays as it was written,
 * even a function or a hint that the generator lacks. An edit may give wrong SQL, which binding then refuses.
 */
import type { Table } from "../../../spec/model/catalog.js";
import { DIALECTS } from "../../../spec/model/dialect.js";
import { LocatedError } from "../../../spec/model/errors.js";
import { nodesOf } from "../../../spec/model/traverse.js";
import { parseStatement } from "../../../spec/readers/sql/index.js";
import { catalogOf } from "../../cases/catalogs.js";
import type { Draw } from "./draw.js";
import type { GeneratedCase } from "./shrink.js";
import { cutsOf, SqlText, type Span } from "./sql-text.js";

/** A place in the text, and what may stand there instead. `$&` stands for what is there now. */
type Edit = readonly [span: Span, replacements: readonly string[]];

const EDIT_COUNTS = [1, 1, 2, 2, 3];
const TRIES_FOR_EACH_EDIT = 8;

/** Each of a list may take the place of another. */
const ALTERNATIVES: readonly (readonly [pattern: RegExp, replacements: readonly string[]])[] = [
  [/\b((inner|(left|right|full)(\s+outer)?)\s+)?join\b/g, ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"]],
  [
    /\b(union|intersect|except)(\s+all)?\b/g,
    ["UNION", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL"],
  ],
  [/<>|<=|>=|!=|[=<>]/g, ["=", "<>", "<", "<=", ">", ">=", " IS NOT DISTINCT FROM ", " IS DISTINCT FROM "]],
  [/\b(and|or)\b/g, ["AND", "OR", "AND NOT"]],
  [/\b(sum|count|min|max|avg)(?=\s*\()/g, ["SUM", "COUNT", "MIN", "MAX", "AVG"]],
  [/\b(sum|count|avg)\s*\(/g, ["$&DISTINCT "]],
  [/\b(rank|dense_rank|row_number)\b/g, ["RANK", "DENSE_RANK", "ROW_NUMBER"]],
  [/\b(not\s+)?in\b/g, ["IN", "NOT IN", "> ALL", "<> ANY"]],
  [/\b(not\s+)?exists\b/g, ["EXISTS", "NOT EXISTS"]],
  [/\bis(\s+not)?\b/g, ["IS", "IS NOT"]],
  [/\b(true|false)\b/g, ["TRUE", "FALSE"]],
  [/\b(asc|desc)\b/g, ["ASC", "DESC", "ASC NULLS FIRST", "DESC NULLS LAST"]],
  [/\bselect(\s+distinct)?\b/g, ["SELECT", "SELECT DISTINCT"]],
  [/(?<=[\w)]\s*)[-+*](?=\s*[\w(])/g, ["+", "-", "*"]],
  [/(?<![\w.])\d+(?![\w.])/g, ["0", "1", "2", "-1", "NULL"]],
  [/\blimit\s+\d+/g, ["$& OFFSET 1", "LIMIT 1", "LIMIT 2 OFFSET 2"]],
];

/** The tables that the query reads. Undefined if it does not bind. */
function tablesRead({ schema, sql, dialect: name }: GeneratedCase): Table[] | undefined {
  const dialect = DIALECTS[name];
  try {
    const { plan } = parseStatement(sql, catalogOf({ text: schema }, dialect), dialect);
    return nodesOf(plan).flatMap((node) => (node.kind === "scan" ? [node.table] : []));
  } catch (error) {
    if (error instanceof LocatedError) return undefined;
    throw error;
  }
}

export const binds = (query: GeneratedCase): boolean => tablesRead(query) !== undefined;

/** The kinds of edit that apply, each with the places where it does. */
function editsOf(draw: Draw, text: SqlText, tables: readonly Table[]): Edit[][] {
  const columns = tables.flatMap((table) => table.columns).filter(({ name }) => /^\w+$/.test(name));
  const named = (span: Span): (typeof columns)[number] | undefined =>
    columns.find(({ name }) => name.toLowerCase() === text.at(span).split(".").at(-1)?.toLowerCase());
  const references = text.find(/\b(\w+\.)?\w+\b(?!\s*[.(])/g).filter(named);
  const alike = (span: Span): string[] =>
    columns
      .filter(({ type }) => type.kind === named(span)?.type.kind)
      .map(({ name }) => text.at(span).replace(/\w+$/, name));
  const [first, second] = draw.sample(references, 2).map((span) => draw.pick(alike(span)));
  const subject = first ?? draw.sample(columns, 1)[0]?.name ?? "1";
  const test = draw.pick([
    `${subject} IS NULL`,
    `${subject} IS NOT NULL`,
    `${subject} > 1`,
    `${subject} <> ${second ?? 0}`,
  ]);
  const each = (spans: readonly Span[], replacements: readonly string[]): Edit[] =>
    spans.map((span) => [span, replacements]);
  return [
    ...ALTERNATIVES.map(([pattern, replacements]) => each(text.find(pattern), replacements)),
    text.find(/\bbetween\s+[\w.]+\s+and\s+[\w.]+(?![\w.(])/g).map((span): Edit => {
      const [, low, , high] = text.at(span).split(/\s+/);
      return [span, [`> ${low}`, `= ${low}`, `< ${high}`, "NOT $&"]];
    }),
    references.map((span): Edit => [span, alike(span)]),
    references.map((span): Edit => [
      span,
      alike(span).flatMap((other) => [`COALESCE($&, ${other})`, `NULLIF($&, ${other})`]),
    ]),
    each(text.clauses(/\b(where|on|having)\b/g), [
      `($&) AND ${test}`,
      `($&) OR ${test}`,
      "NOT ($&)",
      "($&) IS NOT FALSE",
    ]),
    each(text.clauses(/\bgroup\s+by\b/g), ["ROLLUP ($&)", "CUBE ($&)", "GROUPING SETS (($&), ())"]),
    each(text.clauses(/\border\s+by\b/g), ["$& DESC", "$& NULLS FIRST", "$& LIMIT 1", "$& LIMIT 1 OFFSET 1"]),
    each(text.clauses(/\bfrom\b/g, "withJoins"), [`$& WHERE ${test}`, "$& LIMIT 2"]),
    each(text.calls(/\b(sum|count|min|max|avg)\s*\(/g), [`$& FILTER (WHERE ${test})`]),
    each(cutsOf(text), [" "]),
  ].filter((edits) => edits.length > 0);
}

function editedOnce(draw: Draw, query: GeneratedCase): GeneratedCase {
  const text = new SqlText(query.sql, DIALECTS[query.dialect]);
  const tables = tablesRead(query) ?? [];
  for (let tries = 0; tries < TRIES_FOR_EACH_EDIT; tries++) {
    const edits = editsOf(draw, text, tables);
    if (edits.length === 0) break;
    const [span, replacements] = draw.pick(draw.pick(edits));
    const replacement = draw.pick(replacements).replaceAll("$&", () => text.at(span));
    const edited = { ...query, sql: text.with(span, replacement) };
    if (edited.sql !== query.sql && binds(edited)) return edited;
  }
  return query;
}

/** A few edits away from `parent`, which must bind. The SQL parser must be loaded. */
export function variedText(draw: Draw, parent: GeneratedCase): GeneratedCase {
  let query = parent;
  for (let edits = draw.pick(EDIT_COUNTS); edits > 0; edits--) query = editedOnce(draw, query);
  return query;
}

/** Each of its subqueries alone, and the query without each of its clauses, items and terms. */
export function* smallerTexts(query: GeneratedCase): Generator<GeneratedCase> {
  const text = new SqlText(query.sql, DIALECTS[query.dialect]);
  const subqueries = text
    .calls(/\((?=\s*select\b)/g)
    .map((span) => text.with(text.whole, text.at(span).slice(1, -1)));
  const cut = cutsOf(text).map((span) => text.with(span, " ").trimEnd());
  for (const sql of new Set([...subqueries, ...cut].toSorted((a, b) => a.length - b.length))) {
    if (sql.length < query.sql.length && binds({ ...query, sql })) yield { ...query, sql };
  }
}
