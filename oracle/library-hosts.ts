/** What SQLite asks JavaScript for on behalf of the library's functions. None is called with a NULL first argument. */
import { createHash } from "node:crypto";
import { jsonText, type Json } from "../spec/model/json-values.js";
import { numberKey, numberOfKey } from "../spec/model/nested-values.js";
import { offsetAt, offsetOfClock } from "../spec/model/time-zones.js";
import { NAN } from "../spec/model/values.js";
import { regexOf, type Regex } from "../spec/program/regexes.js";
import type { HostValue } from "./host-functions.js";

type Host = (text: string, rest: readonly HostValue[]) => HostValue;

/** SQLite may ask about a text that the executor never reached, and would have given up on. */
function matching(apply: (regex: Regex, text: string, last: HostValue) => HostValue): Host {
  return (text, [pattern, flags, last]) => {
    const regex = regexOf(String(pattern), String(flags));
    return regex.affords(text) ? apply(regex, text, last) : null;
  };
}

export const LIBRARY_HOSTS = {
  number_key: (digits) => numberKey(digits),
  digits_of_key: (key, [shift]) => numberOfKey(key, Number(shift)),
  double_of_key: (key) => (numberOfKey(key) === NAN ? NAN : Number(numberOfKey(key))),
  seconds_digits: (microseconds) => numberOfKey(numberKey(microseconds), -6),
  json_spaced: (text) => jsonText(JSON.parse(text) as Json),
  md5: (text) => createHash("md5").update(text).digest("hex"),
  regex_test: matching((regex, text) => Number(regex.test(text))),
  regex_group: matching((regex, text, group) => regex.group(text, Number(group))),
  regex_replace: matching((regex, text, replacement) => regex.replace(text, String(replacement))),
  offset_at: (instant, [zone]) => offsetAt(String(zone), Number(instant)),
  offset_of_clock: (clock, [zone]) => offsetOfClock(String(zone), Number(clock)),
} satisfies Record<string, Host>;
