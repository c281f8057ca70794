/** Where a run notes that the engine may not compute what the model does. The run goes on with the model's value. */
import type { Caution, Doubt } from "../../../spec/model/doubt.js";
import type { Value } from "../../../spec/model/values.js";

export const NO_DOUBTS: readonly Doubt[] = [];

let noted = NO_DOUBTS;
let count = 0;

export function noteDoubt(doubt: Doubt): void {
  count++;
  if (!noted.includes(doubt)) noted = [...noted, doubt];
}

/** Grows with every note, even of a doubt that was noted before. */
export function doubtCount(): number {
  return count;
}

export function heeding(cautions: readonly Caution[]): (...values: Value[]) => void {
  return (...values) => {
    for (let i = 0; i < cautions.length; i++) {
      const { doubt, when } = cautions[i];
      if (!when || when(values)) noteDoubt(doubt);
    }
  };
}

/** Those noted since the last call. */
export function takeDoubts(): readonly Doubt[] {
  const doubts = noted;
  noted = NO_DOUBTS;
  return doubts;
}
