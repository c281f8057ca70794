/** relcheck.config.json: defaults for flags, for all commands or for one. */
import { existsSync } from "node:fs";
import { schemaRelativeTo } from "../../cases/schemas.js";
import { relativeTo, type ReadFile } from "../../io/files.js";
import type { Flags, Invocation } from "./program.js";

const DEFAULT_CONFIG = "relcheck.config.json";
const PATH_KEYS = ["out", "pairs", "examples", "baseline", "junit", "html"] as const;

type Section = Flags & { readonly files?: readonly string[] };
type Config = Flags & Readonly<Record<string, Section | undefined>>;

export interface Configured extends Invocation {
  /** The configured baseline was written for other input than the command line names. */
  readonly otherInput?: boolean;
}

async function readConfig(path: string, read: ReadFile): Promise<Config> {
  const [{ validated }, { parseJson }] = await Promise.all([
    import("../../io/formats.js"),
    import("../../io/json.js"),
  ]);
  return validated<Config>(parseJson(read(path)), "config");
}

/** Lays `over` on `under`. The two ways to name an optimizer count as one setting. */
function layered(under: Section, over: Section = {}): Section {
  const optimizer = (over.adapter ?? over.adapterCmd) === undefined ? under : over;
  return { ...under, ...over, adapter: optimizer.adapter, adapterCmd: optimizer.adapterCmd };
}

export async function withConfiguration(invocation: Invocation, read: ReadFile): Promise<Configured> {
  const { command, operands, flags } = invocation;
  const path = flags.config ?? (existsSync(DEFAULT_CONFIG) && DEFAULT_CONFIG);
  if (path === false || command === "init" || command === "merge") return invocation;
  const config = await readConfig(path, read);

  const settings = { ...layered(config, config[command]) };
  for (const key of PATH_KEYS) settings[key] &&= relativeTo(path, settings[key]);
  settings.schema &&= schemaRelativeTo(path, settings.schema);
  // A witness knows its own dialect and optimizer.
  if (command === "replay") return { ...invocation, flags: { timeout: settings.timeout, ...flags } };

  const files = settings.files?.map((file) => relativeTo(path, file)) ?? [];
  const named = operands.length > 0 || flags.pairs !== undefined;
  return {
    command,
    operands: named ? operands : files,
    flags: layered(named ? { ...settings, pairs: undefined } : settings, flags),
    otherInput: named && flags.baseline === undefined,
  };
}
