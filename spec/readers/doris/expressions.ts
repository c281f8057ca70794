/** Turns Doris's printed expressions into SQL, so that they mean what they would in a query. */
import { InputError } from "../../model/errors.js";
import { groupOf, is, spelling, splitAt, type Group, type Item, type Token } from "../sql/text/tokens.js";
import { slotIdOf, type SlotId } from "./lexer.js";

/** These change only whether Doris takes a value to be nullable. */
const IDENTITIES = ["nullable", "non_nullable"];
const INFIX = ["like", "regexp", "xor"];
const DATE_STEP = /^(year|quarter|month|week|day|hour|minute|second)s_(add|sub)$/;
const RENAMED: Readonly<Record<string, string>> = { nvl: "coalesce", ifnull: "coalesce" };

export const word = (text: string, at: Item): Token => ({ kind: "word", text, offset: at.offset });
const symbol = (text: string, at: Item): Token => ({ kind: "symbol", text, offset: at.offset });

function joined(parts: readonly (readonly Item[])[], separator: Token): Item[] {
  return parts.flatMap((part, index) => (index === 0 ? part : [separator, ...part]));
}

function castSql(name: Item, { items }: Group): Item[] {
  const as = items.findLastIndex((item) => is(item, "as"));
  if (as < 1 || as === items.length - 1) throw new InputError("a cast must read cast(value as TYPE)");
  const [type, ...sizes] = items.slice(as + 1);
  const renamed = word(type.text.replace(/V\d$/i, ""), type);
  return [name, groupOf([...toSql(items.slice(0, as)), items[as], renamed, ...sizes], name)];
}

function callSql(name: Item, group: Group): Item[] {
  const fn = spelling(name);
  if (fn === "cast") return castSql(name, group);
  const args = splitAt(group.items, ",").map(toSql);
  if (group.text === "[" && (fn === "and" || fn === "or")) return joined(args, word(fn, name));
  if (IDENTITIES.includes(fn) && args.length === 1) return args[0];
  if (INFIX.includes(fn) && args.length === 2) return joined(args, word(fn, name));
  const step = DATE_STEP.exec(fn);
  if (step && args.length === 2) {
    const interval = [word("interval", name), groupOf(args[1], name), word(step[1], name)];
    return [word(`date_${step[2]}`, name), groupOf([...args[0], symbol(",", name), ...interval], name)];
  }
  return [word(RENAMED[fn] ?? name.text, name), { ...group, items: joined(args, symbol(",", name)) }];
}

/** Doris brackets every binary operator but not IS NULL or IN, which therefore bind tightest. */
export function toSql(items: readonly Item[]): Item[] {
  const sql: Item[] = [];
  const cases: number[] = [];
  const bracket = (from: number, ...more: Item[]): number => {
    const parts = [...sql.splice(Math.max(from, 0)), ...more];
    return sql.push(groupOf(parts, parts[0]));
  };
  const inner = (group: Group): Group => ({ ...group, items: toSql(group.items) });
  for (let i = 0; i < items.length; i++) {
    const [item, next] = [items[i], items.at(i + 1)];
    if (
      item.kind === "word" &&
      next?.kind === "group" &&
      next.offset === item.offset + item.text.length &&
      !is(item, "in")
    ) {
      bracket(sql.length, ...callSql(item, next));
      i++;
    } else if (is(item, "is") && is(next, "null")) bracket(sql.length - 1, item, items[++i]);
    else if (is(item, "in") && next?.kind === "group") {
      bracket(sql.length - 1, item, inner(next));
      i++;
    } else if (is(item, "end") && cases.length > 0) bracket(cases.pop() ?? 0, item);
    else {
      if (is(item, "case")) cases.push(sql.length);
      sql.push(item.kind === "group" ? inner(item) : item);
    }
  }
  return sql;
}

/** An item of a list of outputs: a slot that is passed on, or an expression under a new one. */
export interface Named {
  readonly id: SlotId;
  readonly items: readonly Item[];
}

export function named(items: readonly Item[]): Named {
  // A grouping function's slot, in releases that give it no alias.
  const origin = is(items[1], "originexpression");
  const id = slotIdOf(origin ? items[0] : items.at(-1));
  const aliased = items.length > 2 && is(items.at(-2), "as");
  if (id === undefined || !(origin || aliased || items.length === 1)) {
    throw new InputError("an output must be a slot, as in a#1, or an expression with AS `name`#id");
  }
  return { id, items: origin ? items.slice(3) : aliased ? items.slice(0, -2) : items };
}

/** The slots that these items read or, with `defined`, those that their aliases define. */
export function slotsIn(items: readonly Item[], defined = false): SlotId[] {
  return items.flatMap((item, index) => {
    if (item.kind === "group") return slotsIn(item.items, defined);
    return is(items[index - 1], "as") === defined ? (slotIdOf(item) ?? []) : [];
  });
}
