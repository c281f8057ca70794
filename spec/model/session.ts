/** Values that an engine fixes for one statement. Both sides of a check see the same ones. */
import { doubtThat, type Doubt } from "./doubt.js";
import { literal, type Literal } from "./expr.js";
import { DATE, TEXT, TIME, TIMESTAMP } from "./types.js";
import { MS_PER_DAY, sqlLiteral } from "./values.js";

export interface SessionValue {
  readonly value: Literal;
  /** For `Query.sessionValues`. */
  readonly doubt: Doubt;
}

const NOW = Date.UTC(2024, 5, 15, 12, 30);

const fixed = (what: string, value: Literal): SessionValue => ({
  value,
  doubt: doubtThat(
    `${what} is ${sqlLiteral(value.value, value.type)}`,
    "the right side may hold its own session's value",
  ),
});

const timestamp = fixed("the current time", literal(NOW, TIMESTAMP));
const user = fixed("the current user", literal("sa", TEXT));
const time: SessionValue = { ...timestamp, value: literal(NOW % MS_PER_DAY, TIME) };

const VALUES: ReadonlyMap<string, SessionValue> = new Map([
  ["current_timestamp", timestamp],
  ["localtimestamp", timestamp],
  ["current_date", { ...timestamp, value: literal(Math.floor(NOW / MS_PER_DAY), DATE) }],
  ["current_time", time],
  ["localtime", time],
  ["user", user],
  ["current_user", user],
  ["session_user", user],
  ["system_user", user],
]);

/** The value of CURRENT_TIMESTAMP, CURRENT_DATE, USER or one of their like, by its name in any case. */
export function sessionValue(name: string): SessionValue | undefined {
  return VALUES.get(name.toLowerCase());
}
