/** The commands and their flags. */
import { readFileSync } from "node:fs";
import { Command, InvalidArgumentError, Option } from "commander";
import { DIALECTS, isDialectName, type DialectName } from "../../../spec/model/dialect.js";
import type { Report } from "../../../spec/model/verdict.js";
import { packageFile } from "../../io/package-root.js";
import { DEFAULT_SEED } from "../../verifier/options.js";
import { DEFAULT_OUT } from "../run/command.js";
import type { Io } from "./io.js";

export type CommandName =
  "verify" | "equiv" | "audit" | "fuzz" | "mutants" | "explain" | "replay" | "merge" | "init";

/** None has a default here, so that the configuration file can give one. */
export interface Flags {
  readonly config?: string | false;
  readonly schema?: string;
  readonly dialect?: DialectName;
  readonly format?: "pretty" | "json";
  readonly verbose?: boolean;
  readonly seed?: number;
  readonly databases?: number;
  readonly timeout?: number;
  readonly strict?: boolean;
  readonly prove?: boolean;
  readonly confirm?: string;
  readonly jobs?: number;
  readonly grep?: string;
  readonly shard?: Report["shard"];
  readonly out?: string;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
  readonly junit?: string;
  readonly html?: string;
  readonly adapter?: string;
  readonly adapterCmd?: string;
  readonly update?: boolean;
  readonly pairs?: string;
  readonly sql?: boolean;
  readonly resources?: string;
  /** Only the configuration file gives these. */
  readonly operators?: Readonly<Record<string, string>>;
  readonly rule?: string;
  readonly examples?: string;
  readonly queries?: number;
  readonly by?: "queries" | "fixtures";
  readonly trace?: boolean;
  readonly fragments?: boolean;
}

export interface Invocation {
  readonly command: CommandName;
  readonly operands: readonly string[];
  readonly flags: Flags;
}

const SCHEMA = "DDL, Pinot's JSON, builtin:calcite or builtin:pinot";

function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

function seconds(text: string): number {
  if (/^[\d.]+$/.test(text) && Number(text) > 0 && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds above 0, up to 86400.");
}

function shard(text: string): Report["shard"] {
  const [index, count] = (/^(\d{1,4})\/(\d{1,4})$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Give i/n, with i from 1 to n, as in 2/4.");
}

function dialect(text: string): DialectName {
  const name = text.toLowerCase();
  if (isDialectName(name)) return name;
  throw new InvalidArgumentError(`Give one of ${Object.keys(DIALECTS).join(", ")}.`);
}

function path(text: string): string {
  if (text === "") throw new InvalidArgumentError("Give a path.");
  return text;
}

const formatOption = (): Option =>
  new Option("--format <format>", "what standard output holds").choices(["pretty", "json"]);
const dialectOption = (): Option =>
  new Option("--dialect <name>", "the meaning of SQL, over any case's own")
    .choices(Object.keys(DIALECTS))
    .argParser(dialect);

function withConfig(command: Command): Command {
  return command
    .option("--config <file>", "defaults for flags (default: ./relcheck.config.json)", path)
    .option("--no-config", "read no configuration file");
}

function withReports(command: Command): Command {
  return command
    .optionsGroup("Reports:")
    .addOption(formatOption())
    .option("--verbose", "also list the cases that need no attention")
    .option("--no-verbose", "do not, whatever the configuration says")
    .option("--baseline <file>", "accept the known failures in this file", path)
    .option("--update-baseline", "write this run's failures to the baseline")
    .option("--junit <file>", "also write JUnit XML", path)
    .option("--html <file>", "also write a self-contained page", path);
}

function checking(command: Command): Command {
  withConfig(command)
    .optionsGroup("Checking:")
    .addOption(dialectOption())
    .option("--seed <n>", `the seed of every case (default: ${DEFAULT_SEED})`, wholeNumber(0, 2 ** 32 - 1))
    .option("--databases <n>", "the search budget of one case", wholeNumber(1))
    .option("--timeout <seconds>", "the time limit of one case (default: none)", seconds)
    .option("--strict", "also fail on a moved error, an overflow, or a changed type or name")
    .option("--confirm <engine>", "try each witness on an adapter that answers with rows, such as postgres")
    .option("--jobs <n>", "threads (default: one for each core)", wholeNumber(1, 256))
    .option("--grep <pattern>", "only cases whose id or description matches")
    .option("--shard <i/n>", "only the i-th of n shares of the cases", shard)
    .option("--out <dir>", `where witnesses are saved (default: ${DEFAULT_OUT})`, path);
  return withReports(command);
}

function withProofs(command: Command): Command {
  return command
    .optionsGroup("Proving:")
    .option("--prove", "also try to prove each case that passes, or to refute it with a solver")
    .option("--no-prove", "do not, whatever the configuration says");
}

function withAdapter(command: Command): Command {
  return command
    .option("--adapter <name>", "test a real optimizer: calcite, duckdb or sqlglot")
    .option("--adapter-cmd <command>", "test the optimizer that this command starts");
}

function addCommands(program: Command): void {
  const command = (usage: string, description: string, schema?: string): Command => {
    const added = program.command(usage).description(description);
    return schema === undefined ? added : added.option("--schema <file>", schema, path);
  };

  const verify = command(
    "verify [fixture...]",
    "plan each fixture query, then check its results and its golden text",
    `${SCHEMA}, for groups that name none`,
  ).option("--update", "rewrite the goldens of plans whose results passed");
  withProofs(checking(withAdapter(verify)));

  const equiv = command(
    "equiv [left] [right]",
    "search for a database on which RIGHT is a wrong rewrite of LEFT",
    SCHEMA,
  );
  withProofs(checking(equiv.option("--pairs <file>", "many pairs, as JSON Lines", path)));

  const audit = command("audit [file...]", "run Calcite's, Flink's or Pinot's goldens as they stand", SCHEMA);
  audit.option("--resources <before,after>", "the XML resources to compare (planBefore,planAfter)");
  withProofs(checking(audit.option("--sql", "also check each XML test's SQL against its first plan")));

  const fuzz = command(
    "fuzz",
    "generate queries, optimize and check them",
    `${SCHEMA}, instead of generated schemas`,
  )
    .option("--rule <name>", "aim at one rule")
    .option("--examples <file>", "queries to vary: SQL, or a golden file", path)
    .option("--queries <n>", "how many queries to generate", wholeNumber(1));
  checking(withAdapter(fuzz));

  const mutants = command(
    "mutants",
    "break the reference rules one way at a time, and show each break caught",
  )
    .addOption(new Option("--by <source>", "what must catch them").choices(["queries", "fixtures"]))
    .option("--queries <n>", "how many queries to generate for one mutant", wholeNumber(1));
  checking(mutants);

  const explain = command("explain <sql>", "print the reference plan of a query", SCHEMA)
    .option("--trace", "show each rule that fired, and the guard that stopped each that did not")
    .option("--fragments", "show the plan by fragment");
  withConfig(explain.addOption(dialectOption()).addOption(formatOption()));

  checking(withAdapter(command("replay <witness>", "run a saved counterexample again")));
  withReports(command("merge <report...>", "join the JSON reports of a run's shards"));
  command("init [folder]", "write a working example, its configuration and a CI workflow");
}

const EPILOGUE = `
A file named - is standard input.

Exit status:
  0  every case passed or was skipped
  1  a case was refuted, mismatched or invalid
  2  bad arguments, an unreadable file, or no case selected
  3  a case was inconclusive, unsupported or an error`;

/** Throws a CommanderError once it has printed help, the version or a complaint. */
export function parseArguments(argv: readonly string[], io: Io): Invocation {
  const about = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as Record<string, string>;
  const program = new Command("relcheck")
    .description(about.description)
    .version(about.version)
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.")
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: (text, write) => write(text.replace(/^error:/, "relcheck:")),
    })
    .addHelpText("after", EPILOGUE);
  addCommands(program);

  let chosen = program;
  for (const command of program.commands) command.action(() => void (chosen = command));
  program.parse(argv, { from: "user" });
  return { command: chosen.name() as CommandName, operands: chosen.args, flags: chosen.opts<Flags>() };
}
