/** Under `SET useLiteMode=true`, each leaf worker returns at most a fixed number of rows or groups. */
import { InputError } from "../../model/errors.js";

type Options = Readonly<Record<string, string>>;

const DEFAULT_CAP = 100_000;
export const MOST_WORKERS = 4;

export function isLiteMode(options: Options): boolean {
  return options.uselitemode?.toLowerCase() === "true";
}

function positiveOption(options: Options, name: string): number | undefined {
  const text: string | undefined = options[name.toLowerCase()];
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InputError(`${name} is '${text}', which is not a positive integer`);
}

/** One worker's cap. The fan-out limit is shared among `workers`. */
export function liteModeCap(options: Options, workers: number = MOST_WORKERS): number {
  const shared = positiveOption(options, "liteModeLeafStageFanOutAdjustedLimit");
  if (shared !== undefined) return Math.max(1, Math.floor(shared / workers));
  return positiveOption(options, "liteModeLeafStageLimit") ?? DEFAULT_CAP;
}
