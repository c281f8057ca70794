/** What SQLite asks JavaScript for on behalf of the library's functions. None is called with a NULL first argument. */
import { numberKey, numberOfKey } from "../spec/model/nested-values.js";
import { NAN } from "../spec/model/values.js";
import type { HostValue } from "./host-functions.js";

export const LIBRARY_HOSTS = {
  number_key: (digits) => numberKey(digits),
  digits_of_key: (key, [shift]) => numberOfKey(key, Number(shift)),
  double_of_key: (key) => (numberOfKey(key) === NAN ? NAN : Number(numberOfKey(key))),
} satisfies Record<string, (text: string, rest: readonly HostValue[]) => HostValue>;
