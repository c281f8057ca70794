/** An engine's answers, as kept in answers/DIALECT.jsonl: a heading, and then a line for each probe. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { EdgeSets } from "./edges.js";
import type { Cell, CalibrationProbe } from "./probe.js";

const VERSION = 1;

/** The values of a sample's result in the order of `id`, or the engine's error. */
export type Answer = readonly Cell[] | "error";

export interface Recorded {
  readonly probe: CalibrationProbe;
  /** In the standard spelling. Absent if no sample gave a result. */
  readonly type?: string;
  /** One for each sample. Absent if the engine refuses the expression, whatever the data. */
  readonly answers?: readonly Answer[];
}

export interface Recording {
  /** Its name and version. */
  readonly engine: string;
  /** The edge sets as far as the engine holds them, with its own spelling of their types. */
  readonly edges: EdgeSets;
  readonly probes: readonly Recorded[];
}

const [NULL, ERROR, BETWEEN_ANSWERS, BETWEEN_CELLS] = ["~", "!", "|", ";"];
const RESERVED = /[~!|;^]/g;

const escaped = (text: string): string =>
  text.replace(RESERVED, (mark) => `^${mark.charCodeAt(0).toString(16)}`);
const unescaped = (text: string): string =>
  text.replace(/\^(..)/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

function answerText(answer: Answer): string {
  if (answer === "error") return ERROR;
  return answer.map((cell) => (cell === null ? NULL : escaped(cell))).join(BETWEEN_CELLS);
}

function parseAnswer(text: string): Answer {
  if (text === ERROR) return "error";
  return text.split(BETWEEN_CELLS).map((cell) => (cell === NULL ? null : unescaped(cell)));
}

export function lineOf({ probe, type, answers }: Recorded): string {
  const asked = [probe.form, probe.expression, probe.columns.join()];
  return JSON.stringify(
    answers ? [...asked, type ?? "", answers.map(answerText).join(BETWEEN_ANSWERS)] : asked,
  );
}

function parseLine(line: string): Recorded {
  const [form, expression, columns, type, answers] = JSON.parse(line) as [
    CalibrationProbe["form"],
    ...string[],
  ];
  const probe = { form, expression, columns: columns === "" ? [] : columns.split(",") };
  return { probe, type: type || undefined, answers: answers?.split(BETWEEN_ANSWERS).map(parseAnswer) };
}

const fileOf = (name: string): URL => new URL(`answers/${name}.jsonl`, import.meta.url);

export const isRecorded = (name: string): boolean => existsSync(fileOf(name));

export function readRecording(name: string): Recording {
  const [heading, ...lines] = readFileSync(fileOf(name), "utf8").trimEnd().split("\n");
  const { version, engine, edges } = JSON.parse(heading) as Recording & { version: number };
  if (version !== VERSION) throw new Error(`answers/${name}.jsonl has version ${version}, not ${VERSION}`);
  return { engine, edges, probes: lines.map(parseLine) };
}

export function writeRecording(name: string, { engine, edges, probes }: Recording): void {
  const lines = [JSON.stringify({ version: VERSION, engine, edges }), ...probes.map(lineOf)];
  writeFileSync(fileOf(name), `${lines.join("\n")}\n`);
}
