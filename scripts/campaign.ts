/** Runs the campaigns of scripts/campaigns with one seed, and fails if any has a problem. */
import { mkdirSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { Argument, Command, InvalidArgumentError } from "commander";
import type { Campaign, Outcome, Setting } from "./campaigns/campaign.js";

const FOLDER = new URL("campaigns/", import.meta.url);
const SUFFIX = ".campaign.ts";
const NAMES = readdirSync(FOLDER)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length))
  .sort();

interface Options {
  readonly seed?: number;
  readonly slice?: boolean;
  readonly ifAble?: boolean;
  readonly list?: boolean;
  readonly jobs: number;
  readonly out: string;
}

async function load(name: string): Promise<Campaign> {
  return ((await import(new URL(name + SUFFIX, FOLDER).href)) as { campaign: Campaign }).campaign;
}

async function outcomeOf(campaign: Campaign, setting: Setting): Promise<Outcome> {
  const lack = campaign.lacks?.();
  if (lack !== undefined) return { summary: "not run", problems: [`it needs ${lack}`] };
  try {
    mkdirSync(setting.out, { recursive: true });
    return await campaign.run(setting);
  } catch (error) {
    return { summary: "stopped", problems: [error instanceof Error ? error.message : String(error)] };
  }
}

async function run(named: readonly string[], seed: number, options: Options): Promise<boolean> {
  const { slice = false, jobs } = options;
  let holds = true;
  for (const name of named.length > 0 ? named : NAMES) {
    const campaign = await load(name);
    const lack = named.length === 0 || options.ifAble ? campaign.lacks?.() : undefined;
    if (lack !== undefined) {
      console.log(`skip ${name}: it needs ${lack}`);
      continue;
    }
    const started = performance.now();
    const out = resolve(options.out, `${name}-${seed}`);
    const { summary, problems } = await outcomeOf(campaign, { seed, slice, jobs, out });
    const seconds = Math.round((performance.now() - started) / 1000);
    console.log(`${problems.length === 0 ? "ok  " : "FAIL"} ${name}, seed ${seed}, ${seconds} s: ${summary}`);
    for (const problem of problems) console.log(problem.replace(/^/gm, "       "));
    holds &&= problems.length === 0;
  }
  return holds;
}

const atLeast = (least: number) => (text: string) => {
  if (!/^\d{1,9}$/.test(text) || Number(text) < least)
    throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  return Number(text);
};

const program: Command = new Command("npm run campaign --")
  .addArgument(new Argument("[names...]", "the campaigns to run; by default all").choices(NAMES))
  .option("--seed <n>", "the seed of every campaign", atLeast(0))
  .option("--slice", "run only the short slice of each, as .ci/run does")
  .option("--if-able", "skip a named campaign that lacks something here, as unnamed ones are")
  .option("--jobs <n>", "threads", atLeast(1), availableParallelism())
  .option("--out <dir>", "where witnesses are kept", "relcheck-out/campaigns")
  .option("--list", "describe the campaigns, and run none")
  .parse();
const options = program.opts<Options>();
if (options.list) for (const name of NAMES) console.log(`${name}: ${(await load(name)).description}`);
else if (options.seed === undefined) program.error("error: give a seed, as in --seed 7", { exitCode: 2 });
else process.exitCode = (await run(program.args, options.seed, options)) ? 0 : 1;
