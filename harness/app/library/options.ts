import { availableParallelism } from "node:os";
import { isDialectName, type DialectName } from "../../../spec/model/dialect.js";
import { InputError } from "../../../spec/model/errors.js";
import { DEFAULT_SEED } from "../../verifier/options.js";
import { type Run } from "../run/command.js";
import { readFile } from "../../io/files.js";
import { select } from "../run/selection.js";

/** Each means what the flag of its name means. */
export interface Options {
  readonly seed?: number;
  readonly databases?: number;
  readonly timeoutSeconds?: number;
  readonly dialect?: DialectName;
  readonly strict?: boolean;
  readonly prove?: boolean;
  readonly confirm?: string;
  readonly jobs?: number;
  readonly grep?: string;
  /** The folder for witness files. Without it, none is written. */
  readonly out?: string;
}

export function requireWhole(name: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return;
  throw new InputError(`the option ${name} is ${value}`, {}, `Give a whole number of ${least} or more`);
}

export function runOf(options: Options): Run {
  const {
    seed = DEFAULT_SEED,
    jobs = availableParallelism(),
    databases,
    timeoutSeconds,
    dialect,
    strict,
    prove,
    confirm,
    grep,
  } = options;
  requireWhole("seed", seed, 0);
  requireWhole("jobs", jobs, 1);
  requireWhole("databases", databases, 1);
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0 && timeoutSeconds <= 86_400)) {
    throw new InputError(
      `the option timeoutSeconds is ${timeoutSeconds}`,
      {},
      "Give a number above 0, up to 86400",
    );
  }
  if (dialect !== undefined && !isDialectName(dialect))
    throw new InputError(`there is no dialect named ${dialect}`);
  return {
    options: { seed, jobs, databases, timeoutSeconds, dialect, strict, prove, confirm },
    signal: new AbortController().signal,
    select: (items) => select(items, { grep }),
    read: async (path) => readFile(path).text,
    progress: () => {},
  };
}
