/** The values that declared functions and parameters took on a witness. */
import { nameOfCall } from "../../spec/model/unknown-functions.js";
import { toJson } from "../../spec/model/values.js";
import type { Witness } from "../../spec/model/verdict.js";
import { RunAborted } from "../../spec/program/aborts.js";
import type { Trial } from "../../spec/program/choices.js";
import { foreignCallsOf } from "../../spec/program/functions/calls.js";
import type { Contest } from "./contest.js";

export function functionValues({ programs, workspace, leftRun, rightRun }: Contest): Witness["functions"] {
  if (programs.every(({ plan }) => foreignCallsOf(plan).length === 0)) return undefined;
  const seen = new Map<string, NonNullable<Witness["functions"]>[number]>();
  const interpret: Trial["interpret"] = (call, values, drawn) => {
    const args = values.map((value, at) => toJson(value, call.args[at + 1].type));
    const entry = {
      name: nameOfCall(call),
      args,
      result: toJson(call.draw?.results?.[drawn] ?? null, call.type),
    };
    if (call.arbitrary) seen.set(JSON.stringify(entry), entry);
    return drawn;
  };
  try {
    for (const run of [leftRun, rightRun]) run?.run({ ...workspace.trial, interpret });
  } catch (error) {
    if (!(error instanceof RunAborted)) throw error;
  }
  return seen.size > 0 ? [...seen.values()] : undefined;
}
