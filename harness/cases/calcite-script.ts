/** Calcite's `.iq` scripts: SQL, then what it should give, then a command such as `!ok` or `!plan`. */
import { basename } from "node:path";
import { InputError } from "../../spec/model/errors.js";
import type { Source } from "../io/source.js";
import { goldenPair, scannedSchema } from "./calcite-goldens.js";
import type { Case } from "./case.js";

/** A block that does not run: `fixed.calcite1045` is false until that bug is fixed. */
const DISABLED = /^!if \((?:false|fixed\.\w+)\)/;
/** Connections such as `scott-mysql` or `oraclefunc` read SQL as another engine does. */
const OTHER_SQL = /-|func$/;
const DEFINITION =
  /^(create(?: or replace)?|drop)\s+(table|(?:materialized )?view)\s+(?:if (?:not )?exists )?"?(\w+)"?\s*(\([^]*\)$)?/i;
/** Calcite's scan leaves out a virtual column, and a table made from a query shows no types. */
const COMPUTED = /\bas\b/i;

/** What the lines so far have set up. */
class Script {
  readonly cases: Case[] = [];
  private content: string[] = [];
  private sql = "";
  private connection = "";
  /** The open `!if` blocks, each with its condition if that disables it. */
  private readonly blocks: (string | undefined)[] = [];
  /** The columns of the script's own tables, by upper-case name. Undefined for one whose rows are computed. */
  private readonly tables = new Map<string, string | undefined>();
  /** A `!set` goes on until its quotes close. */
  private inQuotes = false;

  constructor(
    private readonly file: string | undefined,
    private readonly schema: Source,
    /** In lower case. Any other connection holds only views, which a plan shows as their rows. */
    private readonly scannedSchemas: ReadonlySet<string>,
  ) {}

  readLine(text: string, line: number): void {
    const continues = this.inQuotes;
    if (continues || text.startsWith("!set"))
      this.inQuotes = continues !== (text.split('"').length % 2 === 0);
    if (continues) return;
    if (text.startsWith("!")) this.run(text, line);
    else if (text.startsWith("#")) this.content = [];
    else if (!text.endsWith(";")) this.content.push(text);
    else {
      this.sql = [...this.content, text.slice(0, -1)].join("\n").trim();
      this.content = [];
    }
  }

  private run(command: string, line: number): void {
    const [word, argument = ""] = command.split(/\s+/);
    if (word === "!if") this.blocks.push(DISABLED.exec(command)?.[0]);
    else if (word === "!}") this.blocks.pop();
    else if (word === "!use") this.connection = argument;
    else if (word === "!update" && !this.blocks.some(Boolean)) this.noteDefinition();
    else if (word === "!plan") this.cases.push(this.planCase(this.content.join("\n").trim(), line));
    this.content = [];
  }

  private noteDefinition(): void {
    const [, verb, kind, name, columns] = DEFINITION.exec(this.sql) ?? [];
    if (name === undefined) return;
    const isPlain = /table/i.test(kind) && !COMPUTED.test(this.sql);
    if (/^drop/i.test(verb)) this.tables.delete(name.toUpperCase());
    else this.tables.set(name.toUpperCase(), isPlain ? columns : undefined);
  }

  /** The script's own tables that the query names. */
  private namedTables(): [name: string, columns: string | undefined][] {
    const words = new Set(this.sql.toUpperCase().match(/\w+/g));
    return [...this.tables].filter(([name]) => words.has(name));
  }

  private schemaWithOwnTables(): Source {
    const own = this.namedTables().map(([name, columns]) => {
      const path = /^\w+$/.test(this.connection) ? `${this.connection}.${name}` : name;
      return `DROP TABLE IF EXISTS ${path}; CREATE TABLE ${path} ${columns};`;
    });
    return own.length === 0 ? this.schema : { text: [this.schema.text, ";", ...own].join("\n") };
  }

  /** What keeps the query from being read as the script's engine reads it. */
  private obstacle(plan: string): string | undefined {
    const { connection, sql } = this;
    if (OTHER_SQL.test(connection)) return `the connection ${connection}, which reads SQL in its own way`;
    const [computed] = this.namedTables().find(([, columns]) => columns === undefined) ?? [];
    if (computed) return `${computed}, whose rows or columns the script computes`;
    const readsViews = !this.scannedSchemas.has(connection.toLowerCase()) && !plan.includes("TableScan(");
    return readsViews && /\b(?:from|join)\s+\w+(?![\w.(])/i.test(sql)
      ? `a query on the connection ${connection}, none of whose tables a plan scans`
      : undefined;
  }

  private planCase(plan: string, line: number): Case {
    const { file, sql, connection } = this;
    const head = { id: `${basename(file ?? "script")}:${line}`, file, line };
    const disabled = this.blocks.find(Boolean);
    if (disabled)
      return { kind: "settled", ...head, verdict: "skipped", reason: `the plan is under ${disabled}` };
    if (sql === "")
      return { kind: "settled", ...head, verdict: "error", reason: "no query comes before this !plan" };
    const reason = this.obstacle(plan);
    if (reason) return { kind: "settled", ...head, verdict: "unsupported", reason };
    return goldenPair(head, { sql }, { plan }, this.schemaWithOwnTables(), scannedSchema(plan) ?? connection);
  }
}

export function isCalciteScript({ text, file }: Source): boolean {
  return file?.endsWith(".iq") === true || /^!(?:use|plan|ok)\b/m.test(text);
}

/** Each query against its `!plan`. */
export function readCalciteScript({ text, file }: Source, schema: Source): Case[] {
  const lines = text.split(/\r\n?|\n/);
  if (!lines.some((line) => line.startsWith("!")))
    throw new InputError(
      "the script holds no command, such as !plan",
      { file },
      "Pass one of Calcite's .iq scripts",
    );
  const scanned = [...text.matchAll(/TableScan\(table=\[\[(\w+), /g)].map(([, name]) => name.toLowerCase());
  const script = new Script(file, schema, new Set(scanned));
  lines.forEach((line, index) => script.readLine(line.trimEnd(), index + 1));
  return script.cases;
}
