/** `npm run calibrate`: records an engine's answers, compares the model with them, and lists what they cover. */
import { writeFileSync } from "node:fs";
import { Command } from "commander";
import { openOracle } from "../../oracle/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { keyOf } from "./probe.js";
import { PROBES } from "./probes.js";
import { record } from "./record.js";
import { isRecorded, readRecording, writeRecording } from "./recording.js";
import { SOURCES } from "./sources.js";
import { sourcesOf, survey, vouchedFor } from "./survey.js";

const LIST = new URL("../../spec/program/departures/calibrated.ts", import.meta.url);
const LIST_HEADING = `/** What each dialect's engine has vouched for (see signatures.ts). Written by \`npm run calibrate -- list\`. */
import type { DialectName } from "../../model/dialect.js";

export const CALIBRATED: Readonly<Record<DialectName, string>> = {`;

const program = new Command("npm run calibrate --");

function sourceNamed(name: string): string {
  return Object.hasOwn(SOURCES, name)
    ? name
    : program.error(`Name one of ${Object.keys(SOURCES).join(", ")}.`);
}

async function recordAnswers(name: string, { again }: { again?: boolean }): Promise<void> {
  const engine = await (SOURCES[name].open ?? program.error(`No engine is run for ${name}.`))();
  try {
    const earlier = !again && isRecorded(name) ? readRecording(name) : undefined;
    writeRecording(name, await record(engine, PROBES, earlier));
  } finally {
    await engine.close();
  }
}

async function listDifferences(name: string, { grep, show }: { grep: string; show: string }): Promise<void> {
  await loadSqlParser();
  const oracle = await openOracle();
  const total = { probes: 0, agreed: 0, unclaimed: 0, inKnownFaults: 0, differences: 0 };
  for (const each of survey(name, { only: new RegExp(grep), oracleFor: () => oracle })) {
    const { probe, differences, fault } = each;
    total.probes += Number(each.program !== undefined);
    total.agreed += each.agreed;
    total.unclaimed += each.unclaimed;
    total[fault ? "inKnownFaults" : "differences"] += differences.length;
    if (differences.length === 0 || fault) continue;
    const shown = differences.slice(0, Number(show)).map((difference) => `\n    ${difference}`);
    console.log(`${keyOf(probe)}: ${differences.length}${shown.join("")}`);
  }
  console.log(name, JSON.stringify(total));
  if (total.differences > 0) process.exitCode = 1;
}

async function writeList(): Promise<void> {
  await loadSqlParser();
  const entries = Object.values(DIALECTS).map(({ name }) => {
    const surveyed = sourcesOf(name).flatMap((source) => survey(source, { oracleFor: () => undefined }));
    const lines = `${vouchedFor(surveyed).join(" ")} `.match(/.{1,104} /g) ?? [];
    return `  ${name}: \`${lines.map((line) => `\n    ${line.trim()}`).join("")}\`,`;
  });
  writeFileSync(LIST, [LIST_HEADING, ...entries, "};", ""].join("\n"));
}

const SOURCE = ["<name>", Object.keys(SOURCES).join(", "), sourceNamed] as const;

program
  .command("record")
  .description("ask an engine the probes that have no answer yet")
  .argument(...SOURCE)
  .option("--again", "ask all of them")
  .action(recordAnswers);
program
  .command("compare")
  .description("show where the executor or the oracle differs from the recorded answers")
  .argument(...SOURCE)
  .option("--grep <pattern>", "only the probes that match", "")
  .option("--show <count>", "differences to show for each probe", "2")
  .action(listDifferences);
program.command("list").description("write the list of what is calibrated in each dialect").action(writeList);
await program.parseAsync();
