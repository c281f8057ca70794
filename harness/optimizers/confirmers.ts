/** Chooses the real engine that tries a witness, and the text that it is given for each side. */
import type { Engine } from "../../spec/program/backend.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import type { Confirmer, Original } from "../verifier/index.js";
import { sharedEngine } from "./built-in.js";
import type { Optimized, OptimizeRequest, Optimizer, Rewrite } from "./types.js";

type Setting = Pick<
  OptimizeRequest,
  "schema" | "catalog" | "dialect" | "timeoutSeconds" | "rules" | "skipRules"
>;

const NOT_SQL = "an engine runs SQL, and a side is a plan";

async function running(engine: Optimizer, setting: Setting, sql: string): Promise<Engine> {
  const statement = parseStatement(sql, setting.catalog, setting.dialect);
  const answer = await engine.optimize({ ...setting, sql, statement });
  if (answer.kind !== "engine") throw new Error("it answered with a plan");
  return answer.run;
}

/** `right` is absent where it is a plan. `plannedBy` is the adapter whose optimizer made that plan from `left`. */
export function textConfirmer(
  name: string,
  setting: Setting,
  texts: { readonly left?: string; readonly right?: string; readonly plannedBy?: string },
): Original["confirmer"] {
  return async () => {
    const engine = await sharedEngine(name);
    const head = { name: engine.name, asked: true };
    if (texts.left === undefined) return { ...head, right: NOT_SQL };
    if (name === `${texts.plannedBy}-engine`)
      return { ...head, right: await running(engine, setting, texts.left) };
    if (texts.right === undefined) return { ...head, right: NOT_SQL };
    return {
      ...head,
      left: await running(engine, setting, texts.left),
      right: await running(engine, setting, texts.right),
    };
  };
}

/** The optimizer's own engine runs the query with the same rules and, as the left side, with none. */
async function ownConfirmer(
  engine: Optimizer,
  request: OptimizeRequest,
  answer: Rewrite,
  asked: boolean,
): Promise<Confirmer> {
  // Exchanges and required rules cannot be switched off, so with them its rows without rules are no reference.
  const needsRule = answer.rulesFired.some((rule) => engine.ruleDetails?.[rule]?.required);
  const bare = request.rules !== undefined && !answer.query().distributed && !needsRule;
  const left = bare
    ? await running(engine, { ...request, rules: [] }, request.sql).catch(() => undefined)
    : undefined;
  return { name: engine.name, asked, left, right: await running(engine, request, request.sql) };
}

/** For an optimizer's answer. `confirm` is the engine that the user named, if any. */
export function answerConfirmer(
  optimizer: Optimizer,
  request: OptimizeRequest,
  answer: Optimized,
  confirm: string | undefined,
): Original["confirmer"] {
  if (confirm === undefined && (answer.kind === "engine" || !optimizer.openEngine)) return undefined;
  return async () => {
    const named = confirm === undefined ? undefined : await sharedEngine(confirm);
    if (answer.kind === "rewrite" && (!named || answer.query().source === "plan")) {
      const own = await optimizer.openEngine?.();
      if (own && (named ?? own) === own) return ownConfirmer(own, request, answer, named !== undefined);
    }
    const engine = named ?? optimizer;
    const head = { name: engine.name, asked: true };
    if (answer.kind === "rewrite" && answer.query().source === "plan") return { ...head, right: NOT_SQL };
    // The rules are another optimizer's.
    const setting = { ...request, rules: undefined, skipRules: undefined };
    const left = await running(engine, setting, request.sql);
    if (answer.kind === "rewrite")
      return { ...head, left, right: await running(engine, setting, answer.text()) };
    return { name: `${optimizer.name} against ${engine.name}`, asked: true, left, right: answer.run };
  };
}
