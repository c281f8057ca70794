/** `npm run calibrate`: records an engine's answers, or lists where the model differs from them. */
import { Command } from "commander";
import { openOracle } from "../../oracle/index.js";
import { DIALECTS, isDialectName, type DialectName } from "../../spec/model/dialect.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { compare } from "./compare.js";
import { ENGINES } from "./engines/index.js";
import { keyOf } from "./probe.js";
import { PROBES } from "./probes.js";
import { record } from "./record.js";
import { isRecorded, readRecording, writeRecording } from "./recording.js";

const program = new Command("npm run calibrate --");

function dialectNamed(name: string): DialectName {
  return isDialectName(name) ? name : program.error(`There is no dialect named ${name}.`);
}

async function recordAnswers(name: DialectName, { again }: { again?: boolean }): Promise<void> {
  const engine = await (ENGINES[name] ?? program.error(`No engine can be run for ${name}.`))();
  try {
    const earlier = !again && isRecorded(name) ? readRecording(name) : undefined;
    writeRecording(name, await record(engine, PROBES, earlier));
  } finally {
    await engine.close();
  }
}

async function listDifferences(
  name: DialectName,
  { grep, show }: { grep: string; show: string },
): Promise<void> {
  await loadSqlParser();
  const oracle = await openOracle();
  const { engine, edges, probes } = readRecording(name);
  const total = { agreed: 0, unclaimed: 0, differences: 0, differingProbes: 0, unsupportedProbes: 0 };
  for (const recorded of probes.filter(({ probe }) => new RegExp(grep).test(keyOf(probe)))) {
    const { program, agreed, unclaimed, differences } = compare(recorded, edges, DIALECTS[name], oracle);
    total.agreed += agreed;
    total.unclaimed += unclaimed;
    total.differences += differences.length;
    if (recorded.answers && !program && unclaimed === 0) total.unsupportedProbes++;
    if (differences.length === 0) continue;
    total.differingProbes++;
    const shown = differences.slice(0, Number(show)).map((difference) => `\n    ${difference}`);
    console.log(`${keyOf(recorded.probe)}: ${differences.length}${shown.join("")}`);
  }
  console.log(engine, total);
  if (total.differences > 0) process.exitCode = 1;
}

program
  .command("record")
  .description("ask the dialect's engine the probes that have no answer yet")
  .argument("<dialect>", "a dialect", dialectNamed)
  .option("--again", "ask all of them")
  .action(recordAnswers);
program
  .command("compare")
  .description("list where the executor or the oracle differs from the recorded answers")
  .argument("<dialect>", "a dialect", dialectNamed)
  .option("--grep <pattern>", "only the probes that match", "")
  .option("--show <count>", "differences to show for each probe", "2")
  .action(listDifferences);
await program.parseAsync();
