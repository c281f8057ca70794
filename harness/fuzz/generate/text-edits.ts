/**
 * Varies and shrinks a query as text. So whatever made a rule fire stays as it was written, even a function or a hint
 * that the generator lacks. An edit may give wrong SQL, which binding then refuses.
 */
import type { Table } from "../../../spec/model/catalog.js";
import { DIALECTS } from "../../../spec/model/dialect.js";
import { LocatedError } from "../../../spec/model/errors.js";
import { nodesOf } from "../../../spec/model/traverse.js";
import { parseStatement } from "../../../spec/readers/sql/index.js";
import { catalogOf } from "../../cases/catalogs.js";
import { ALTERNATIVES, COMPARISON, TEXTS, WHOLE_NUMBER } from "./alternatives.js";
import type { Draw } from "./draw.js";
import { schemaEdits } from "./schema-edits.js";
import { schemaText } from "./schema.js";
import type { GeneratedCase } from "./shrink.js";
import { cutsOf, SqlText, type Span } from "./sql-text.js";

export interface Edit {
  /** The same for the same change in any place of any query. */
  readonly move: string;
  /** It changes a word, a constant or the schema, and so leaves the query's shape as it was. */
  readonly keepsShape?: boolean;
  /** Draws the columns that the change leaves open. The result may not bind. */
  readonly apply: (draw: Draw) => GeneratedCase;
}

const EDIT_COUNTS = [1, 1, 2, 2, 3];
const TRIES_FOR_EACH_EDIT = 8;
const TESTS = ["$column IS NULL", "$column IS NOT NULL", "$column > 1", "$column <> $column"];
const MIRRORED: Readonly<Record<string, string>> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };
const ITEMS = [
  "$column",
  "COUNT(*)",
  "SUM($column)",
  "RANK() OVER (ORDER BY $column)",
  "SUM($column) OVER ()",
];
const SELECT = /\bselect(\s+distinct)?\b/g;
const FRAMES = ["ROWS BETWEEN 1 PRECEDING AND CURRENT ROW", "ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING"];

/** What may be done to a whole clause or call. Replacements are written as in alternatives.ts. */
const ADDITIONS: readonly (readonly [places: (text: SqlText) => Span[], replacements: readonly string[]])[] =
  [
    [
      (text) => text.clauses(/\b(where|on|having)\b/g),
      ["($&) AND $test", "($&) OR $test", "NOT ($&)", "($&) IS NOT FALSE", "($&) IS NULL"],
    ],
    [
      (text) => text.clauses(/\bgroup\s+by\b/g),
      ["ROLLUP ($&)", "CUBE ($&)", "GROUPING SETS (($&), ())", "$&, $column"],
    ],
    [
      (text) => text.clauses(/\border\s+by\b/g),
      ["$& DESC", "$& NULLS FIRST", "$&, $column", "$column, $&", "$& LIMIT 1", "$& LIMIT 1 OFFSET 1"],
    ],
    [
      (text) =>
        text
          .calls(/(?<=(sum|count|min|max|avg|_value)\s*\([^()]*\)\s*)over\s*\(/g)
          .map(([, end]) => [end - 1, end]),
      FRAMES.map((frame) => ` ${frame})`),
    ],
    [
      (text) => text.clauses(/\bfrom\b/g, "withJoins"),
      ["$& WHERE $test", "$& LIMIT 2", "$& GROUP BY $column"],
    ],
    [(text) => text.calls(/\b(sum|count|min|max|avg)\s*\(/g), ["$& FILTER (WHERE $test)"]],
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

/** The edits of one query's text. */
class TextEditor {
  private readonly text: SqlText;
  private readonly columns: Table["columns"];
  /** Of the tables' columns, and of those of derived tables. */
  private readonly references: readonly Span[];

  constructor(private readonly query: GeneratedCase) {
    const text = (this.text = new SqlText(query.sql, DIALECTS[query.dialect]));
    this.columns = (tablesRead(query) ?? [])
      .flatMap(({ columns }) => columns)
      .filter(({ name }) => /^\w+$/.test(name));
    this.references = text
      .find(/(?<![\w.]|\bas\s+)([a-z_]\w*\.)?[a-z_]\w*\b(?!\s*[.(])/g)
      .filter((span) => text.at(span).includes(".") || this.columnAt(span));
  }

  /** The kinds of edit that apply, each in every place where it does. */
  all(): Edit[][] {
    const { text, references } = this;
    const swaps = (spans: readonly Span[], replacements: readonly string[]): Edit[] =>
      spans.flatMap((span) => {
        const word = text
          .at(span)
          .toUpperCase()
          .replace(/\d+|'.*'/g, "");
        return replacements.map((replacement) => ({
          ...this.edit(`${word} to ${replacement}`, span, replacement),
          keepsShape: true,
        }));
      });
    const each = (spans: readonly Span[], replacements: readonly string[]): Edit[] =>
      spans.flatMap((span) => replacements.map((replacement) => this.edit(replacement, span, replacement)));
    const strings = text.find(TEXTS[0]).filter((span) => text.at(span).startsWith("'"));
    return [
      ...ALTERNATIVES.map(([pattern, replacements]) => swaps(text.find(pattern), replacements)),
      swaps(strings, TEXTS[1]),
      ...ADDITIONS.map(([places, replacements]) => each(places(text), replacements)),
      text
        .branches()
        .map(([first, second]) =>
          this.exchange("exchange branches", first, text.at([first[1], second[0]]), second),
        ),
      text.find(SELECT).flatMap((select) => ITEMS.map((item) => this.addedItem(select, item))),
      text.find(COMPARISON).flatMap((span) => this.comparisonEdits(span)),
      text.find(/\bbetween\s+[\w.]+\s+and\s+[\w.]+(?![\w.(])/g).flatMap((span) => {
        const [, low, , high] = text.at(span).split(/\s+/);
        const bounds = [`> ${low}`, `= ${low}`, `< ${high}`, "NOT $&"];
        return bounds.map((bound) => this.edit(`BETWEEN to ${bound.split(" ")[0]}`, span, bound));
      }),
      references.flatMap((span) =>
        this.alike(span).map((other) => this.edit(`column ${other.split(".").at(-1)}`, span, other)),
      ),
      each(references, ["COALESCE($&, $alike)", "NULLIF($&, $alike)", "(-$&)"]),
      cutsOf(text).map((span) => this.edit(`cut ${/^\s*(,|[a-z]+ )?/i.exec(text.at(span))?.[1]}`, span, " ")),
    ];
  }

  private comparisonEdits(operator: Span): Edit[] {
    const { text } = this;
    const [left, right] = text.operandsOf(operator);
    const whole: Span = [left[0], right[1]];
    const word = text.at(operator);
    return [
      this.exchange(`mirror ${word}`, left, ` ${MIRRORED[word] ?? word} `, right),
      ...["NOT ($&)", "($&) IS NOT TRUE", "($& OR $test)"].map((around) =>
        this.edit(`comparison ${around}`, whole, around),
      ),
    ];
  }

  /** Where they can, the enclosing queries pass it on, since what is not in the result shows no difference. */
  private addedItem(select: Span, item: string): Edit {
    const { move, apply } = this.edit(`added ${item}`, select, `$& ${item} AS added,`);
    const enclosing = this.text
      .find(SELECT)
      .filter(([, end]) => end < select[0] && this.text.endOf(end) > select[0]);
    return {
      move,
      apply: (draw) => {
        const edited = apply(draw);
        const sql = enclosing.reduceRight(
          (text, [, end]) => `${text.slice(0, end)} added,${text.slice(end)}`,
          edited.sql,
        );
        return binds({ ...edited, sql }) ? { ...edited, sql } : edited;
      },
    };
  }

  private exchange(move: string, first: Span, between: string, second: Span): Edit {
    const { query, text } = this;
    const sql = text.with([first[0], second[1]], text.at(second) + between + text.at(first));
    return { move, keepsShape: true, apply: () => ({ ...query, sql }) };
  }

  private columnAt(span: Span): Table["columns"][number] | undefined {
    const written = this.text.at(span).split(".").at(-1)?.toLowerCase();
    return this.columns.find(({ name }) => name.toLowerCase() === written);
  }

  /** The reference with each column of its type in its place. For a computed column, those beside it. */
  private alike(span: Span): string[] {
    const written = this.text.at(span);
    const kind = this.columnAt(span)?.type.kind;
    const named = (name: string): string => written.replace(/\w+$/, name);
    const others = kind
      ? this.columns.filter(({ type }) => type.kind === kind).map(({ name }) => named(name))
      : this.references.map((other) => this.text.at(other)).filter((other) => other.startsWith(named("")));
    return [...new Set(others)];
  }

  /** A column that is likely to be in scope at `place`: one that is named nearby, or another of its table. */
  private drawColumn(draw: Draw, [start]: Span): string {
    const { references, columns, text } = this;
    if (references.length === 0) return draw.sample(columns, 1)[0]?.name ?? "1";
    const near = draw.weighted(references, ([at]) => 1 / (10 + Math.abs(at - start)));
    if (columns.length === 0 || draw.chance(0.6)) return draw.pick(this.alike(near));
    return text.at(near).replace(/\w+$/, draw.pick(columns).name);
  }

  private edit(move: string, span: Span, replacement: string): Edit {
    const { query, text } = this;
    const filled = (draw: Draw, template: string): string =>
      template.replace(/\$(&|column|alike|test|number)/g, (_, hole: string) => {
        if (hole === "&") return text.at(span);
        if (hole === "number") return text.at(draw.pick(text.find(WHOLE_NUMBER)));
        if (hole === "test") return filled(draw, draw.pick(TESTS));
        return hole === "alike" ? draw.pick(this.alike(span)) : this.drawColumn(draw, span);
      });
    return { move, apply: (draw) => ({ ...query, sql: text.with(span, filled(draw, replacement)) }) };
  }
}

/** Every single edit of the query, and of its schema if that was generated, by kind. The SQL parser must be loaded. */
export function editsOf(query: GeneratedCase): Edit[][] {
  const schemas = query.drawnSchema ? [...schemaEdits(query.drawnSchema, query.sql)] : [];
  return [
    ...new TextEditor(query).all(),
    schemas.map(([move, drawnSchema]) => ({
      move,
      keepsShape: true,
      apply: () => ({ ...query, schema: schemaText(drawnSchema), drawnSchema }),
    })),
  ].filter((edits) => edits.length > 0);
}

/** Within a few tries, the first result of `next` that binds and is neither `query` nor in `tried`, which it joins. */
export function firstValid(
  query: GeneratedCase,
  next: () => GeneratedCase,
  tried = new Set<string>(),
): GeneratedCase | undefined {
  tried.add(query.schema + query.sql);
  for (let tries = 0; tries < TRIES_FOR_EACH_EDIT; tries++) {
    const edited = next();
    const text = edited.schema + edited.sql;
    if (tried.has(text)) continue;
    tried.add(text);
    if (binds(edited)) return edited;
  }
  return undefined;
}

function editedOnce(draw: Draw, query: GeneratedCase): GeneratedCase {
  const edits = editsOf(query);
  return (edits.length > 0 && firstValid(query, () => draw.pick(draw.pick(edits)).apply(draw))) || query;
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
