/** Prints a generated query as SQL that PostgreSQL, Calcite and DuckDB share, with as few derived tables as it can. */
import {
  BINDING,
  fieldsOf,
  hasSubquery,
  isTerm,
  type Branch,
  type Field,
  type Item,
  type Kind,
  type Part,
  type QueryNode,
  type QueryNodeOf,
  type Term,
} from "./tree.js";

/** The last clause that a SELECT block has. An operator joins the block only if its own clause comes later. */
const STAGE = {
  from: 0,
  where: 1,
  group: 2,
  having: 3,
  select: 4,
  distinct: 5,
  compound: 6,
  order: 7,
} as const;

interface Text {
  readonly sql: string;
  readonly binding: number;
}

type Names = ReadonlyMap<number, Text>;

interface Block {
  readonly stage: number;
  readonly fields: readonly Field[];
  /** The text of each field, by id. */
  readonly names: Names;
  /** From the first table to the last clause, or the whole of a set operation. */
  readonly body: string;
  readonly distinct?: boolean;
  readonly compound?: boolean;
  readonly joined?: boolean;
  /** Its ORDER BY names input columns alone, so the select list may change. */
  readonly sortsByInput?: boolean;
  readonly hint?: string;
}

const atom = (sql: string): Text => ({ sql, binding: BINDING.atom });
const isColumn = (text: Text | undefined): boolean => /^\w+\.\w+$/.test(text?.sql ?? "");

function outputNames(fields: readonly Field[]): string[] {
  const taken = new Set<string>();
  return fields.map(({ name }) => {
    let unique = name;
    for (let n = 2; taken.has(unique.toLowerCase()); n++) unique = name.replace(/("?)$/, `${n}$1`);
    taken.add(unique.toLowerCase());
    return unique;
  });
}

function blockText({ fields, names, body, compound, distinct, hint }: Block): string {
  if (compound) return body;
  const aliases = outputNames(fields);
  const items = fields.map(({ id }, position) => {
    const sql = names.get(id)?.sql ?? "NULL";
    return isColumn(names.get(id)) && sql.endsWith(`.${aliases[position]}`)
      ? sql
      : `${sql} AS ${aliases[position]}`;
  });
  return `SELECT ${hint ? `/*+ ${hint} */ ` : ""}${distinct ? "DISTINCT " : ""}${items.join(", ")} FROM ${body}`;
}

function source(body: string, alias: string, fields: readonly Field[], columns: readonly string[]): Block {
  const names = new Map(fields.map(({ id }, position) => [id, atom(`${alias}.${columns[position]}`)]));
  return { stage: STAGE.from, fields, names, body };
}

/** Common table expressions or views by their relation's JSON, so that copies of one share a name. */
type Definitions = Map<string, { name: string; sql: string }>;

class Printer {
  private readonly common: Definitions = new Map();
  private readonly aliases = new Set<string>();

  constructor(private readonly views: Definitions) {}

  statement(relation: QueryNode): string {
    const sql = blockText(this.block(relation, new Map()));
    const common = [...this.common.values()].map(({ name, sql }) => `${name} AS (${sql})`);
    return common.length > 0 ? `WITH ${common.join(", ")} ${sql}` : sql;
  }

  private alias(wanted: string): string {
    let alias = wanted;
    for (let n = 2; this.aliases.has(alias.toLowerCase()); n++) alias = `${wanted}_${n}`;
    this.aliases.add(alias.toLowerCase());
    return alias;
  }

  private term(term: Term, names: Names): Text {
    if (term.form === "field") return names.get(term.id) ?? atom("NULL");
    const partText = (part: Part): string => {
      if (typeof part === "string") return part;
      if (!isTerm(part)) return blockText(this.block(part, names));
      const { sql, binding } = this.term(part, names);
      return binding <= term.binding && term.binding < BINDING.atom ? `(${sql})` : sql;
    };
    return { sql: term.parts.map(partText).join(""), binding: term.binding };
  }

  private items(items: readonly Item[], names: Names): Pick<Block, "fields" | "names"> {
    return {
      fields: items.map((item) => item.field),
      names: new Map(items.map(({ field, term }) => [field.id, this.term(term, names)])),
    };
  }

  private derived(block: Block): Block {
    const alias = this.alias("s");
    return source(`(${blockText(block)}) AS ${alias}`, alias, block.fields, outputNames(block.fields));
  }

  private upTo(stage: number, block: Block): Block {
    return block.stage <= stage ? block : this.derived(block);
  }

  private named(table: string, fields: readonly Field[], columns: readonly string[], hint?: string): Block {
    const alias = this.alias(/(?:^|\.)([A-Za-z_]\w*)$/.exec(table)?.[1] ?? "t");
    const hinted = hint === undefined ? table : `${table} /*+ ${hint} */`;
    return source(alias === table ? hinted : `${hinted} AS ${alias}`, alias, fields, columns);
  }

  block(relation: QueryNode, outer: Names): Block {
    const visible = (block: Block): Names => new Map([...outer, ...block.names]);
    switch (relation.form) {
      case "table":
        return this.named(
          relation.name,
          relation.fields,
          relation.fields.map((field) => field.name),
          relation.hint,
        );
      case "values": {
        const [alias, columns] = [this.alias("v"), outputNames(relation.fields)];
        const rows = relation.rows.map(
          (row) => `(${row.map((term) => this.term(term, outer).sql).join(", ")})`,
        );
        return source(
          `(VALUES ${rows.join(", ")}) AS ${alias} (${columns.join(", ")})`,
          alias,
          relation.fields,
          columns,
        );
      }
      case "nested":
        return relation.as === "derived"
          ? this.derived(this.block(relation.input, outer))
          : this.defined(relation);
      case "written":
        return this.written(relation, outer);
      case "filter": {
        const below = this.block(relation.input, outer);
        const having = below.stage === STAGE.group && !hasSubquery(relation.predicate);
        const input = having ? below : this.upTo(STAGE.from, below);
        const condition = this.term(relation.predicate, visible(input)).sql;
        const body = `${input.body} ${having ? "HAVING" : "WHERE"} ${condition}`;
        return { ...input, stage: having ? STAGE.having : STAGE.where, body };
      }
      case "project":
        return this.project(this.block(relation.input, outer), relation.items, outer);
      case "distinct":
        return {
          ...this.upTo(STAGE.select, this.block(relation.input, outer)),
          stage: STAGE.distinct,
          distinct: true,
        };
      case "join":
        return this.join(relation, outer);
      case "aggregate":
        return this.aggregate(relation, outer);
      case "setOp": {
        const body = relation.branches
          .map((branch) => this.branch(branch, relation.fields, outer))
          .join(` ${relation.word} `);
        return { stage: STAGE.compound, compound: true, fields: relation.fields, names: new Map(), body };
      }
      case "sort":
        return this.sort(relation, outer);
    }
  }

  private defined({ input, as }: QueryNodeOf<"nested">): Block {
    const key = JSON.stringify(input);
    const definitions = as === "view" ? this.views : this.common;
    const definition = definitions.get(key) ?? {
      sql: as === "view" ? new Printer(this.views).statement(input) : blockText(this.block(input, new Map())),
      name: `${as === "view" ? "view" : "w"}${definitions.size + 1}`,
    };
    definitions.set(key, definition);
    return this.named(definition.name, fieldsOf(input), outputNames(fieldsOf(input)));
  }

  private written({ text, fields, branches }: QueryNodeOf<"written">, outer: Names): Block {
    const inputs = branches.map((branch) => {
      // No field has these ids.
      const columns = branch.terms.map(({ kind }, at): Field => ({
        form: "field",
        id: -1 - at,
        kind: kind as Kind,
        name: `c${at + 1}`,
      }));
      const items = branch.terms.map((term, at) => ({ field: columns[at], term }));
      return `(${blockText(this.project(this.block(branch.input, outer), items, outer))})`;
    });
    const alias = this.alias("s");
    const sql = text.replace(/\$(\d)/g, (_, at: string) => inputs[Number(at)]);
    return source(`(${sql}) AS ${alias}`, alias, fields, outputNames(fields));
  }

  private project(below: Block, items: readonly Item[], outer: Names): Block {
    const plain = items.every((item) => item.term.form === "field");
    const stage = items.some((item) => hasSubquery(item.term)) ? STAGE.where : STAGE.having;
    const input = plain && below.sortsByInput ? below : this.upTo(stage, below);
    const selected = this.items(items, new Map([...outer, ...input.names]));
    return { ...input, ...selected, stage: Math.max(input.stage, STAGE.select) };
  }

  private join({ word, left, right, on, lateral, hint }: QueryNodeOf<"join">, outer: Names): Block {
    const first = this.upTo(STAGE.from, this.block(left, outer));
    const second = lateral
      ? this.derived(this.block(right, new Map([...outer, ...first.names])))
      : this.upTo(STAGE.from, this.block(right, outer));
    const names = new Map([...first.names, ...second.names]);
    const operand = lateral ? `LATERAL ${second.body}` : second.joined ? `(${second.body})` : second.body;
    const condition = on ? ` ON ${this.term(on, new Map([...outer, ...names])).sql}` : "";
    const fields = fieldsOf({ form: "join", word, left, right });
    return {
      stage: STAGE.from,
      joined: true,
      hint: hint ?? first.hint ?? second.hint,
      fields,
      names,
      body: `${first.body} ${word} ${operand}${condition}`,
    };
  }

  private aggregate({ input, keys, calls, grouping, hint }: QueryNodeOf<"aggregate">, outer: Names): Block {
    const below = this.upTo(STAGE.where, this.block(input, outer));
    const names = new Map([...outer, ...below.names]);
    const texts = keys.map((key) => this.term(key.term, names).sql);
    const setText = (set: readonly number[]): string =>
      `(${set.map((position) => texts[position]).join(", ")})`;
    let groups = texts.join(", ");
    if (typeof grouping === "string") groups = `${grouping} (${groups})`;
    else if (grouping) groups = `GROUPING SETS (${grouping.map(setText).join(", ")})`;
    const body = keys.length > 0 ? `${below.body} GROUP BY ${groups}` : below.body;
    return { ...this.items([...keys, ...calls], names), stage: STAGE.group, body, hint: hint ?? below.hint };
  }

  private branch({ input, terms }: Branch, fields: readonly Field[], outer: Names): string {
    const below = this.block(input, outer);
    const whole =
      terms.length === below.fields.length &&
      terms.every((term, position) => term.form === "field" && term.id === below.fields[position].id);
    const sameNames = whole && outputNames(below.fields).join() === outputNames(fields).join();
    const items = terms.map((term, position) => ({ field: fields[position], term }));
    const block = sameNames ? below : this.project(below, items, outer);
    return block.stage >= STAGE.compound ? `(${blockText(block)})` : blockText(block);
  }

  private sort({ input, keys, limit, offset }: QueryNodeOf<"sort">, outer: Names): Block {
    const below = this.upTo(STAGE.compound, this.block(input, outer));
    const aliases = outputNames(below.fields);
    const byInput =
      !below.distinct && !below.compound && keys.every(({ field }) => isColumn(below.names.get(field.id)));
    const keyTexts = keys.map(({ field, direction }) => {
      const position = below.fields.findIndex(({ id }) => id === field.id);
      const byOutput = below.compound ? String(position + 1) : aliases[position];
      return `${byInput ? below.names.get(field.id)?.sql : byOutput}${direction}`;
    });
    const clauses = [
      below.body,
      ...(keys.length > 0 ? [`ORDER BY ${keyTexts.join(", ")}`] : []),
      ...(limit === undefined ? [] : [`LIMIT ${limit}`]),
      ...(offset === undefined ? [] : [`OFFSET ${offset}`]),
    ];
    // Dropping the calls of a grand total from the select list would ungroup it.
    const sortsByInput = byInput && below.stage <= STAGE.where;
    return { ...below, stage: STAGE.order, body: clauses.join(" "), sortsByInput };
  }
}

/** The query, and the statements that create the views that it reads. */
export function printQuery(relation: QueryNode): { sql: string; views: string[] } {
  const views: Definitions = new Map();
  const sql = new Printer(views).statement(relation);
  return { sql, views: [...views.values()].map((view) => `CREATE VIEW ${view.name} AS ${view.sql};`) };
}
