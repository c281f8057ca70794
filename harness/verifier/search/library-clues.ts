/** The texts and the instants on which a call of the library turns. */
import { literal, type Call, type Literal } from "../../../spec/model/expr.js";
import { regexForm, type RegexNode } from "../../../spec/model/regex-syntax.js";
import { changesIn, offsetAt } from "../../../spec/model/time-zones.js";
import { TEXT, TIMESTAMP } from "../../../spec/model/types.js";
import { mix } from "../../../spec/program/choices.js";
import { regexOf } from "../../../spec/program/regexes.js";

const SAMPLES = 6;
const CHARACTERS = [..."abzAZ019 _-.@/%\t\n", ..."cdefghijklmnopqrstuvwxyBCDEFGHIJKLMNOPQRSTUVWXY2345678"];
/** Of the characters that a class admits, only the first few are tried. */
const CHARACTERS_TRIED = 6;
const CLUE_YEAR = 2021;
const MINUTES_AROUND_CHANGE = [-70, -10, 0, 10, 70];

function sampleOf(node: RegexNode, below: (count: number) => number): string {
  if (node.kind === "choice")
    return node.branches[below(node.branches.length)].map((each) => sampleOf(each, below)).join("");
  if (node.kind === "repeat") {
    const count = Math.min(node.least + below(node.body.kind === "atom" ? 3 : 2), node.most);
    return sampleOf(node.body, below).slice(0, 300).repeat(count);
  }
  const own = node.text.at(-1) ?? "";
  if (!/^(\.$|\[|\\[a-z])/i.test(node.text)) return node.text.replace(/^\\/, "");
  const fitting = [...CHARACTERS, ...node.text].filter((each) => regexOf(node.text, "").test(each));
  return fitting[below(Math.min(fitting.length, CHARACTERS_TRIED) || 1)] ?? own;
}

function textsFor(pattern: string): string[] {
  const form = regexForm(pattern);
  let drawn = 0;
  const below = (count: number): number => mix(++drawn, count) % count;
  return form ? Array.from({ length: SAMPLES }, () => sampleOf(form.root, below)) : [];
}

/** Values for the first argument. */
export function libraryClues({ fn, args: [, second] }: Call): Literal[] {
  if (second?.kind !== "literal" || typeof second.value !== "string") return [];
  const { value } = second;
  const texts = (list: readonly string[]): Literal[] => list.map((text) => literal(text, TEXT));
  if (fn.startsWith("regex_")) return texts(textsFor(value));
  if (fn === "split" || fn === "split_part")
    return texts(
      [",", "a,b", "b,b", "a,b,c", "a,,b", "a,b,c,d"].map((parts) => parts.split(",").join(value)),
    );
  if (fn !== "to_zone" && fn !== "from_zone") return [];
  return changesIn(value, CLUE_YEAR).flatMap((change) => {
    const start = change + (fn === "from_zone" ? offsetAt(value, change) : 0);
    return MINUTES_AROUND_CHANGE.map((minutes) => literal(start + minutes * 60_000, TIMESTAMP));
  });
}
