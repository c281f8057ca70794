/** Runs the command that was asked for, loading only what it needs. */
import { availableParallelism } from "node:os";
import { InputError } from "../../../spec/model/errors.js";
import { exitStatus, type Report } from "../../../spec/model/verdict.js";
import type { Source } from "../../io/source.js";
import { DEFAULT_SEED } from "../../verifier/options.js";
import { DEFAULT_OUT, type Findings, type Run } from "../run/command.js";
import {
  checkSize,
  readerWithInput,
  STANDARD_INPUT,
  STANDARD_INPUT_NAME,
  type ReadFile,
} from "../../io/files.js";
import { unlessAllSkipped } from "../run/nothing-checked.js";
import { resultsOf } from "../run/report.js";
import { select } from "../run/selection.js";
import { withConfiguration, type Configured } from "./config.js";
import { openBaseline } from "./baseline-flags.js";
import { printable, type Io } from "./io.js";
import { readSchema } from "../../cases/schemas.js";
import type { Flags, Invocation } from "./program.js";
import { Progress } from "./progress.js";
import { checkDestinations, publish } from "./publish.js";

const QUERY_NAME = "<query>";

async function standardInput({ operands, flags }: Invocation, io: Io): Promise<Buffer> {
  const paths = [...operands, flags.schema, flags.pairs, flags.examples, flags.baseline, flags.config];
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of paths.includes(STANDARD_INPUT) ? io.stdin() : []) {
    checkSize((size += chunk.length), STANDARD_INPUT_NAME);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function requiredSchema({ schema }: Flags, read: ReadFile): Source {
  if (schema !== undefined) return readSchema(schema, read);
  throw new InputError("--schema is missing", {}, "Name a file with the CREATE TABLE statements");
}

async function equiv({ operands, flags }: Invocation, run: Run, read: ReadFile): Promise<Findings> {
  if (operands.length !== (flags.pairs === undefined ? 2 : 0)) {
    throw new InputError("equiv takes two files, LEFT and RIGHT, or else --pairs FILE");
  }
  const { equivCommand, equivPairsCommand } = await import("../commands/equiv.js");
  if (flags.pairs === undefined) {
    return equivCommand(read(operands[0]), read(operands[1]), requiredSchema(flags, read), run);
  }
  return equivPairsCommand(
    read(flags.pairs),
    flags.schema === undefined ? undefined : readSchema(flags.schema, read),
    run,
  );
}

async function find(invocation: Invocation, run: Run, read: ReadFile): Promise<Findings> {
  const { command, operands: files, flags } = invocation;
  const { adapter, adapterCmd, update, sql, resources, rule, queries, by } = flags;
  if (command === "equiv") return equiv(invocation, run, read);
  const schema = flags.schema === undefined ? undefined : readSchema(flags.schema, read);
  switch (command) {
    case "verify": {
      const { verifyCommand } = await import("../commands/verify.js");
      return verifyCommand({ files, schema, update, adapter, adapterCmd }, run, read);
    }
    case "audit":
      if (files.length === 0)
        throw new InputError("audit needs a file", {}, "Name Calcite's XML or .iq files, or Pinot's JSON");
      return (await import("../commands/audit.js")).auditCommand(
        { files, schema, sql, resources },
        run,
        read,
      );
    case "fuzz":
      return (await import("../commands/fuzz.js")).fuzzCommand(
        {
          schema,
          rule,
          queries,
          adapter,
          adapterCmd,
          examples: flags.examples === undefined ? undefined : read(flags.examples),
        },
        run,
      );
    case "mutants":
      return (await import("../commands/mutants.js")).mutantsCommand({ by, queries }, run);
    default:
      return (await import("../commands/replay.js")).replayWitness(
        read(files[0]),
        { adapter, adapterCmd },
        run,
      );
  }
}

async function check(invocation: Configured, read: ReadFile, io: Io): Promise<number> {
  const { command, flags } = invocation;
  const { seed = DEFAULT_SEED, jobs = availableParallelism(), databases, dialect, grep, shard } = flags;
  const { strict, prove, confirm, operators } = flags;
  const withBaseline = await openBaseline(flags, read, io);
  // An engine that cannot start must stop the run, and not leave every witness unconfirmed.
  if (confirm !== undefined) await (await import("../../optimizers/index.js")).sharedEngine(confirm);
  const progress = new Progress(io.stderr, io.stderr.isTTY === true && io.env.TERM !== "dumb");
  let signal: AbortSignal | undefined;
  const run: Run = {
    options: {
      seed,
      jobs,
      databases,
      dialect,
      strict,
      prove,
      confirm,
      operators,
      timeoutSeconds: flags.timeout,
    },
    // Ctrl-C keeps its usual meaning for a command that has nothing to save.
    get signal() {
      return (signal ??= io.interruption());
    },
    select: (items) => select(items, { grep, shard }),
    read: async (path) => read(path).text,
    progress: (done, total, detail) => progress.show(done, total, detail),
  };

  const findings = await find(invocation, run, read).finally(() => progress.clear());
  const interrupted = signal?.aborted || undefined;
  if (findings.results.length === 0 && !interrupted) throw new InputError("the run selects no case");
  const { adapter, adapterCmd, out = DEFAULT_OUT } = flags;
  // The configuration may name an adapter, which mutants of the reference planner do not use.
  const results = resultsOf(
    shard || interrupted ? findings.results : unlessAllSkipped(findings.results, findings.sought),
    out,
    command === "mutants" ? {} : { adapter, adapterCmd },
  );
  const { optimizer } = findings;
  const scope = { grep, shard, interrupted, notes: findings.notes };
  const report: Report = { formatVersion: 1, command, seed, optimizer, ...scope, results };
  const partial = [grep, shard, interrupted, flags.rule].some(Boolean) || invocation.otherInput === true;
  return finish(withBaseline(report, partial), flags, io);
}

async function merge({ operands, flags }: Invocation, read: ReadFile, io: Io): Promise<number> {
  const withBaseline = await openBaseline(flags, read, io);
  const { mergeReports } = await import("../commands/merge.js");
  const { report, missing, partial } = mergeReports(operands.map(read));
  if (missing.length > 0) {
    const message = `no report is given for shard ${missing.join(", ")}`;
    if (flags.updateBaseline) throw new InputError(message, {}, "--update-baseline needs them all");
    io.stderr.write(`relcheck: ${message}, so the run is incomplete\n`);
  }
  return finish(withBaseline(report, partial), flags, io);
}

async function finish(report: Report, flags: Flags, io: Io): Promise<number> {
  await publish(report, flags, io);
  return exitStatus(report);
}

async function init([folder = "."]: readonly string[], io: Io): Promise<number> {
  const { initCommand } = await import("../commands/init.js");
  const written = (await initCommand(folder)).map((file) => `Wrote ${file}\n`).join("");
  const where = folder === "." ? "" : ` in ${folder}`;
  io.stdout.write(printable(`${written}\nNow run \`relcheck verify\` and \`relcheck equiv\`${where}.\n`));
  const warning = (await import("../commands/installation.js")).installationWarning(folder);
  if (warning !== undefined) io.stderr.write(printable(`relcheck: warning: ${warning}\n`));
  return 0;
}

/** `texts` receives each text that is read, so that an error can quote its line. */
export async function dispatch(given: Invocation, io: Io, texts: Map<string, string>): Promise<number> {
  const readAny = readerWithInput(await standardInput(given, io));
  const read: ReadFile = (path) => {
    const source = readAny(path);
    texts.set(source.file, source.text);
    return source;
  };
  const invocation = await withConfiguration(given, read);
  const { command, operands, flags } = invocation;
  checkDestinations(invocation);
  const oneCase = command === "explain" || command === "replay" || (command === "equiv" && !flags.pairs);
  if (oneCase) (await import("./warm-up.js")).warmUp();
  if (command === "init") return init(operands, io);
  if (command === "merge") return merge(invocation, read, io);
  if (command !== "explain") return check(invocation, read, io);

  texts.set(QUERY_NAME, operands[0]);
  const sql = operands[0] === STANDARD_INPUT ? read(STANDARD_INPUT) : { file: QUERY_NAME, text: operands[0] };
  const { explainCommand } = await import("../commands/explain.js");
  io.stdout.write(await explainCommand(sql, requiredSchema(flags, read), flags));
  return 0;
}
