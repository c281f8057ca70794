/** Which cases a run takes: `--grep`, then `--shard`. */
import { InputError } from "../../../spec/model/errors.js";
import type { Report } from "../../../spec/model/verdict.js";

export type Selection = Pick<Report, "grep" | "shard">;

interface Selectable {
  readonly id: string;
  readonly description?: string;
}

/** The pattern also matches as plain text, since ids such as `group[4]` do not match themselves. */
function matcher(pattern: string): (text: string) => boolean {
  try {
    const expression = new RegExp(pattern);
    return (text) => text.includes(pattern) || expression.test(text);
  } catch {
    return (text) => text.includes(pattern);
  }
}

/** Shards take cases in turn, which spreads slow neighbours and lets `merge` restore their order. */
export function select<T extends Selectable>(items: readonly T[], { grep, shard }: Selection): T[] {
  if (items.length === 0)
    throw new InputError("there is no case to run", {}, "Check that the input holds one");
  const matches = matcher(grep ?? "");
  const named = items.filter(({ id, description }) => matches(id) || (description && matches(description)));
  if (named.length === 0) {
    const remedy = `It is text or a regular expression, tried on descriptions and on ids such as ${items[0].id}`;
    throw new InputError(`--grep ${JSON.stringify(grep)} selects no case of ${items.length}`, {}, remedy);
  }
  if (shard === undefined) return named;
  if (shard.index > named.length) {
    const message = `--shard ${shard.index}/${shard.count} selects no case of ${named.length}`;
    throw new InputError(message, {}, "Use fewer shards");
  }
  return named.filter((_, position) => position % shard.count === shard.index - 1);
}
