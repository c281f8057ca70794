/** Linear equations, solved by elimination. Each row is the coefficients of the unknowns, then the constant that they add up to. */

type Equations = readonly (readonly number[])[];

const NEGLIGIBLE = 1e-9;
/** Coefficients have at most this many fraction digits. */
const MOST_DIGITS = 6;
const SHORTENING_SWEEPS = 3;
/** Exact numbers of 53 bits need fewer. Rounded ones may go round for ever. */
const MOST_EUCLID_STEPS = 80;
/** The work grows with the cube of their number. */
const MOST_WHOLE_UNKNOWNS = 12;

const minus = (row: readonly number[], times: number, other: readonly number[]): number[] =>
  row.map((value, at) => value - times * other[at]);
const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((sum, value, at) => sum + value * b[at], 0);

/** Unknowns that the equations leave free are 0, and earlier ones are the first to be used. Equations that contradict earlier ones are left out. */
export function solveLinear(equations: Equations, unknowns: number): number[] {
  const solved: { readonly pivot: number; row: number[] }[] = [];
  for (const equation of equations) {
    const rest = solved.reduce((row, known) => minus(row, row[known.pivot], known.row), [...equation]);
    const pivot = rest.findIndex((value, at) => at < unknowns && Math.abs(value) > NEGLIGIBLE);
    if (pivot < 0) continue;
    const row = rest.map((value) => value / rest[pivot]);
    for (const known of solved) known.row = minus(known.row, known.row[pivot], row);
    solved.push({ pivot, row });
  }
  const solution = new Array<number>(unknowns).fill(0);
  for (const { pivot, row } of solved) solution[pivot] = row[unknowns];
  return solution;
}

function inWholeNumbers(row: readonly number[]): number[] | undefined {
  for (let digits = 0; digits <= MOST_DIGITS; digits++) {
    const scaled = row.map((value) => value * 10 ** digits);
    const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) <= 1e-7 * Math.abs(value);
    if (scaled.every(isWhole)) return scaled.map(Math.round);
  }
  return undefined;
}

/** Takes whole multiples of the others away, which keeps numbers small enough to stay exact. */
function shortened(vector: number[], others: Equations): number[] {
  for (let sweep = 0; sweep < SHORTENING_SWEEPS; sweep++) {
    for (const other of others) {
      const times = Math.round(dot(vector, other) / dot(other, other));
      if (times !== 0) vector = minus(vector, times, other);
    }
  }
  return vector;
}

/** A short solution in whole numbers, if there is one. */
export function solveWhole(equations: Equations, unknowns: number): number[] | undefined {
  if (unknowns > MOST_WHOLE_UNKNOWNS) return undefined;
  let solution = new Array<number>(unknowns).fill(0);
  // Whole multiples of these can be added without breaking the equations so far.
  let free = solution.map((_, own) => solution.map((_zero, at) => Number(at === own)));
  for (const row of equations.map(inWholeNumbers)) {
    if (!row?.every(Number.isSafeInteger)) return undefined;
    const effect = (direction: readonly number[]): number => dot(direction, row);
    // Euclid's algorithm leaves one direction that changes this equation's sum.
    let pivot: number[] | undefined;
    free = free.flatMap((direction) => {
      let other: number[] | undefined = direction;
      for (let step = 0; other && effect(other) !== 0; step++) {
        if (!Number.isSafeInteger(effect(other)) || step > MOST_EUCLID_STEPS) return [];
        [pivot, other] = [other, pivot && minus(pivot, Math.trunc(effect(pivot) / effect(other)), other)];
      }
      return other ? [other] : [];
    });
    free.forEach((direction, at) => (free[at] = shortened(direction, free.toSpliced(at, 1))));
    const missing = row[unknowns] - effect(solution);
    if (missing === 0) continue;
    if (!pivot || missing % effect(pivot) !== 0) return undefined;
    solution = shortened(minus(solution, -missing / effect(pivot), shortened(pivot, free)), free);
  }
  return solution;
}
