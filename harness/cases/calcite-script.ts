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
const TABLE_DEFINITION =
  /^(create (?:or replace )?|drop )table (?:if (?:not )?exists )?"?(\w+)"?\s*(\([^]*\)$)?/i;

/** What the lines so far have set up. */
class Script {
  readonly cases: Case[] = [];
  private content: string[] = [];
  private sql = "";
  private connection = "";
  /** The open `!if` blocks, each with its condition if that disables it. */
  private readonly blocks: (string | undefined)[] = [];
  /** The script's own CREATE TABLE statements, by upper-case name. */
  private readonly tables = new Map<string, string>();

  constructor(
    private readonly file: string | undefined,
    private readonly schema: Source,
  ) {}

  readLine(text: string, line: number): void {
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
    const [, verb, name, columns] = TABLE_DEFINITION.exec(this.sql) ?? [];
    if (name === undefined) return;
    if (/^drop/i.test(verb) || columns === undefined) this.tables.delete(name.toUpperCase());
    else this.tables.set(name.toUpperCase(), columns);
  }

  /** The script's own tables, if the query names any, and otherwise the user's schema. */
  private schemaFor(schemaName: string | undefined): Source {
    const words = new Set(this.sql.toUpperCase().match(/\w+/g));
    const prefix = schemaName !== undefined && /^\w+$/.test(schemaName) ? `${schemaName}.` : "";
    const own = [...this.tables].flatMap(([name, columns]) =>
      words.has(name) ? [`CREATE TABLE ${prefix}${name} ${columns};`] : [],
    );
    return own.length === 0 ? this.schema : { text: own.join("\n") };
  }

  private planCase(plan: string, line: number): Case {
    const { file, sql, connection } = this;
    const head = { id: `${basename(file ?? "script")}:${line}`, file, line };
    const disabled = this.blocks.find(Boolean);
    if (disabled)
      return { kind: "settled", ...head, verdict: "skipped", reason: `the plan is under ${disabled}` };
    if (sql === "")
      return { kind: "settled", ...head, verdict: "error", reason: "no query comes before this !plan" };
    if (OTHER_SQL.test(connection)) {
      const reason = `the connection ${connection}, which reads SQL in its own way`;
      return { kind: "settled", ...head, verdict: "unsupported", reason };
    }
    const defaultSchema = scannedSchema(plan) ?? connection;
    return goldenPair(head, { sql }, { plan }, this.schemaFor(defaultSchema), defaultSchema);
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
  const script = new Script(file, schema);
  lines.forEach((line, index) => script.readLine(line.trimEnd(), index + 1));
  return script.cases;
}
