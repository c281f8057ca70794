/** Rules that an engine can only switch on and off. */
import type { Request } from "../../harness/optimizers/protocol.js";

/** Few rules fire on one query, so they are tried in groups of this size first. */
const GROUP = 6;

/** The rules to run, in the engine's own order. */
export function enabledRules(request: Request, offered: readonly string[], defaults = offered): string[] {
  const { rules = defaults, skipRules } = request;
  const unknown = [...rules, ...skipRules].find((rule) => !offered.includes(rule));
  if (unknown !== undefined) throw new Error(`there is no rule named ${unknown}`);
  return offered.filter((rule) => rules.includes(rule) && !skipRules.includes(rule));
}

/** The groups in which to try the rules. Of those watched, most have never fired, and one try clears them all. */
function groupsOf(enabled: readonly string[], watch: readonly string[] | undefined): string[][] {
  const groups = watch
    ? [watch.slice(0, 1), watch.slice(1)]
    : Array.from({ length: Math.ceil(enabled.length / GROUP) }, (_, at) =>
        enabled.slice(at * GROUP, (at + 1) * GROUP),
      );
  return groups
    .map((group) => group.filter((rule) => enabled.includes(rule)))
    .filter(({ length }) => length > 0);
}

/** A rule has fired if the plan is another without it. */
export async function describePlan(
  enabled: readonly string[],
  explainWith: (rules: readonly string[]) => Promise<string>,
  watch?: readonly string[],
): Promise<{ explain: string; rulesFired: string[] }> {
  const explain = await explainWith(enabled);
  const firedAmong = async (group: readonly string[]): Promise<string[]> => {
    const without = await explainWith(enabled.filter((rule) => !group.includes(rule))).catch(() => undefined);
    if (without === explain) return [];
    if (group.length === 1) return [...group];
    const half = Math.ceil(group.length / 2);
    return [...(await firedAmong(group.slice(0, half))), ...(await firedAmong(group.slice(half)))];
  };
  const fired: string[] = [];
  for (const group of groupsOf(enabled, watch)) fired.push(...(await firedAmong(group)));
  return { explain, rulesFired: enabled.filter((rule) => fired.includes(rule)) };
}
