/** What a correlated subquery has answered in the current run. */
import type { Value } from "../../../spec/model/values.js";
import { tupleKey } from "../../../spec/program/rows.js";

export class Answers {
  private readonly known = new Map<string, Value>();
  private serial = -1;

  of(serial: number, answer: (...args: Value[]) => Value, args: Value[]): Value {
    if (this.serial !== serial) this.known.clear();
    this.serial = serial;
    // A key does not tell -0 from 0.
    if (args.some((value) => Object.is(value, -0))) return answer(...args);
    const key = tupleKey(...args);
    let value = this.known.get(key);
    if (value === undefined) this.known.set(key, (value = answer(...args)));
    return value;
  }
}
