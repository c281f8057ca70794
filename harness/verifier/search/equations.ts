/** Linear equations, solved by elimination. */

const NEGLIGIBLE = 1e-9;

/**
 * Each row is the coefficients of the unknowns, then the constant that they add up to. Unknowns that the
 * equations leave free are 0, and earlier ones are the first to be used. Equations that contradict earlier ones are left out.
 */
export function solveLinear(equations: readonly (readonly number[])[], unknowns: number): number[] {
  const solved: { readonly pivot: number; row: number[] }[] = [];
  const without = (row: readonly number[], other: readonly number[], pivot: number): number[] =>
    row.map((value, at) => value - row[pivot] * other[at]);
  for (const equation of equations) {
    const rest = solved.reduce((row, known) => without(row, known.row, known.pivot), [...equation]);
    const pivot = rest.findIndex((value, at) => at < unknowns && Math.abs(value) > NEGLIGIBLE);
    if (pivot < 0) continue;
    const row = rest.map((value) => value / rest[pivot]);
    for (const known of solved) known.row = without(known.row, row, pivot);
    solved.push({ pivot, row });
  }
  const solution = new Array<number>(unknowns).fill(0);
  for (const { pivot, row } of solved) solution[pivot] = row[unknowns];
  return solution;
}
