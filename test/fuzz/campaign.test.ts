import assert from "node:assert/strict";
import { fuzzOptimizer, type CampaignResults, type FuzzOptions } from "../../harness/fuzz/index.js";
import {
  checkOptimized,
  COPIES_AGREE,
  OptimizerError,
  TRANSLATION,
  type Optimizer,
} from "../../harness/optimizers/index.js";
import { InputError, InvalidPlanError, UnsupportedError } from "../../spec/model/errors.js";
import { replacing, textOptimizer, type TextRule } from "./text-optimizer.js";

const SOUND = { JoinSpelling: replacing(" LEFT JOIN ", " LEFT OUTER JOIN ") };
const WRONG = { UnionDedup: replacing("UNION ALL", "UNION") };
const NEVER: TextRule = () => undefined;

const fuzz = (optimizer: Optimizer, options: FuzzOptions) =>
  fuzzOptimizer(optimizer, "adapter", { databases: 40, ...options });
const verdicts = ({ results }: CampaignResults) =>
  Object.fromEntries(results.map(({ id, verdict }) => [id, verdict]));

describe("a fuzzing campaign", () => {
  it("excuses a rule for copying a LIMIT, says so, and still finds its own fault", async () => {
    const limited = "(SELECT a FROM t LIMIT 1) AS s";
    const text = `CREATE TABLE t (a INT); ${[1, 2, 3, 4, 5]
      .map((n) => `SELECT a + ${n} FROM t AS s WHERE a > 0 OR a <= 0;`)
      .join("")} SELECT a FROM ${limited} WHERE a > 0 OR a <= 0;`;
    const splitting =
      (word: string): TextRule =>
      (sql) =>
        sql.replace(/^(.* WHERE )(.*) OR (.*)$/, `$1$2 ${word} $1$3`);
    const run = async (word: string) =>
      (
        await fuzz(textOptimizer({ Split: splitting(word) }), {
          queries: 6,
          databases: 300,
          examples: { file: "q.sql", text },
        })
      ).results;
    const [{ verdict, assumptions }] = await run("UNION ALL");
    assert.deepEqual([verdict, assumptions], ["passed", [COPIES_AGREE]]);
    assert.equal((await run("UNION"))[0].verdict, "refuted");
  });

  describe("on a pipeline of rules", () => {
    const optimizer = textOptimizer({
      ...SOUND,
      ...WRONG,
      Never: NEVER,
      ExceptCrash: (sql) => (sql.includes("EXCEPT") ? assert.fail("crashed") : undefined),
      IntersectObscure: replacing("INTERSECT SELECT", "INTERSECT SELECT EXPLODE() +"),
    });
    let campaign: CampaignResults;
    const result = (id: string) => campaign.results.find((candidate) => candidate.id === id)!;
    before(async () => (campaign = await fuzz(optimizer, { queries: 56 })));

    it("gives one result for each finding, and one for each other rule", () => {
      assert.deepEqual(verdicts(campaign), {
        JoinSpelling: "passed",
        UnionDedup: "refuted",
        Never: "inconclusive",
        "ExceptCrash:error": "error",
        IntersectObscure: "inconclusive",
      });
      assert.match(campaign.notes[0], /^56 queries generated: .*\d+ unsupported/);
    });

    it("says how often a rule fired, and does not pass one whose firings were never decided", () => {
      assert.equal(result("Never").fired, 0);
      assert.match(result("Never").reason!, /never fired in 56 queries/);
      assert.ok(result("JoinSpelling").fired! > 0 && result("JoinSpelling").databases >= 40);
      assert.match(result("IntersectObscure").reason!, /fired \d+ times? .* none was decided: .*explode/i);
    });

    it("blames the rule, shrinks query and data, and keeps a case that replays", async () => {
      const { rule, sql, witness, case: saved } = result("UnionDedup");
      assert.equal(rule, "UnionDedup");
      assert.ok(sql!.length < 80 && witness!.rowCount <= 2, sql);
      assert.ok(saved?.kind === "fixture");
      const input = { ...saved, schema: saved.schema.text, dialect: undefined };
      const replay = async (on: Optimizer) =>
        (await checkOptimized(on, input, { seed: 1, replay: witness })).verdict;
      assert.equal(await replay(optimizer), "refuted");
      assert.equal(
        await replay(textOptimizer(Object.fromEntries(optimizer.rules.map((name) => [name, NEVER])))),
        "passed",
      );
    });
  });

  it("finds the helper that exposes a rule among many, and reports on that rule alone", async () => {
    const idle = Object.fromEntries(Array.from({ length: 70 }, (_, n) => [`IDLE_${n}`, NEVER]));
    const rules = {
      ...idle,
      LEFT_TO_OUTER_JOIN: SOUND.JoinSpelling,
      OUTER_JOIN_REMOVE: replacing("LEFT OUTER", ""),
    };
    const { results } = await fuzz(textOptimizer(rules), { rule: "OUTER_JOIN_REMOVE", queries: 40 });
    assert.deepEqual(
      results.map(({ rule, verdict }) => [rule, verdict]),
      [["OUTER_JOIN_REMOVE", "refuted"]],
    );
    assert.deepEqual((results[0].case as { rules: string[] }).rules, [
      "LEFT_TO_OUTER_JOIN",
      "OUTER_JOIN_REMOVE",
    ]);
  });

  it("notes a wrong helper without failing the rule under test, over a user's schema", async () => {
    const optimizer = textOptimizer({ ...WRONG, UnionSpacing: replacing(" UNION ", "  UNION ") });
    const schema = { text: "CREATE TABLE sale (shop INT, units INT);" };
    const campaign = await fuzz(optimizer, { rule: "UnionSpacing", queries: 24, schema });
    assert.deepEqual(verdicts(campaign), { UnionSpacing: "passed" });
    assert.match(campaign.notes.join("\n"), /other rules gave wrong plans.*: UnionDedup/);
  });

  it("counts what the optimizer refuses, and stops asking for it", async () => {
    const refused: boolean[] = [];
    const optimizer = textOptimizer({ Never: NEVER }, (sql) => {
      refused.push(sql.includes("UNION ALL"));
      if (refused.at(-1)) throw new UnsupportedError("UNION ALL");
    });
    const campaign = await fuzz(optimizer, { queries: 200 });
    assert.deepEqual(verdicts(campaign), { Never: "inconclusive" });
    assert.match(campaign.notes[1], /most often unsupported: UNION ALL \(\d+\)/);
    assert.ok(!refused.slice(120).includes(true));
  });

  it("blames the translation for a plan that is malformed before any rule", async () => {
    const query = () => {
      throw new InvalidPlanError("$2 is out of range");
    };
    const stage = { text: () => "malformed", query };
    const steps = [{ ...stage, rule: "Innocent" }];
    const optimize = async () => ({
      kind: "rewrite" as const,
      ...stage,
      initial: stage,
      steps,
      rulesFired: ["Innocent"],
    });
    const campaign = await fuzz({ ...textOptimizer({ Innocent: NEVER }), optimize }, { queries: 1 });
    assert.deepEqual(verdicts(campaign), { [`${TRANSLATION}:invalid`]: "invalid", Innocent: "inconclusive" });

    const alone = await fuzz(
      { ...textOptimizer({ Innocent: NEVER }), optimize },
      { queries: 1, rule: "Innocent" },
    );
    assert.deepEqual(verdicts(alone), { Innocent: "inconclusive" });
    assert.match(alone.notes.join("\n"), /the translation from SQL was wrong in 1 of them/);
  });

  it("gives up on an optimizer that fails on every query", async () => {
    const broken = textOptimizer({}, () => {
      throw new OptimizerError("it exited with status 1");
    });
    const campaign = await fuzz(broken, { queries: 500 });
    assert.deepEqual(verdicts(campaign), { "query:error": "error" });
    assert.deepEqual(campaign.notes, [
      "8 queries generated: 8 error",
      "stopped early: the optimizer failed on every query of a round",
    ]);
  });

  it("does not pass an optimizer that names no rules and rewrites nothing", async () => {
    assert.deepEqual(verdicts(await fuzz(textOptimizer({}), { queries: 3 })), { queries: "inconclusive" });
  });

  it("keeps what it has found when it is interrupted", async () => {
    const stop = new AbortController();
    const progress = (_done: number, _total: number, detail: string) =>
      detail.includes("1 found") && stop.abort();
    const { results, notes } = await fuzz(textOptimizer(WRONG), {
      queries: 5000,
      signal: stop.signal,
      progress,
    });
    assert.deepEqual(
      results.map(({ rule, witness }) => [rule, witness?.confirmedBy]),
      [["UnionDedup", "sqlite"]],
    );
    assert.ok(Number.parseInt(notes[0]) < 30);
  });

  it("refuses an unknown rule, and names those like it", async () => {
    await assert.rejects(
      fuzz(textOptimizer({ ...SOUND, ...WRONG }), { rule: "union_dedup" }),
      (error) => error instanceof InputError && error.remedy === "Choose one of UnionDedup",
    );
  });
});
