/** The code that writes rows into a `Rows`, reads them back, and finds them by key. */
import type { Column } from "../../spec/model/plan.js";
import { Rows } from "../../spec/program/rows.js";
import type { Code } from "./code.js";
import { INDEXED_ROWS, RowIndex } from "./runtime/row-index.js";

/** A row is known by where its cells start. */
export class Buffer {
  readonly name: string;
  readonly cells: string;
  /** From one row's start to the next. Rows without cells must be told apart too. */
  readonly stride: number;
  /** Where the next row starts. While the buffer fills, this variable stands in for its count. */
  protected end = "";
  private isFilling = false;

  constructor(
    protected readonly code: Code,
    readonly rows: Rows,
  ) {
    this.name = code.constant(rows);
    this.cells = code.constant(rows.cells);
    this.stride = Math.max(rows.width, 1);
  }

  static create(code: Code, width: number): Buffer {
    return new Buffer(code, new Rows(width));
  }

  /** Replaces the rows with those that `body` appends. */
  fill(body: () => void): void {
    this.end = this.code.local("0");
    this.isFilling = true;
    body();
    this.isFilling = false;
    this.code.line(`${this.name}.count = ${this.end} / ${this.stride};`);
  }

  /** Cells are written in order, so the array grows by itself and has no holes. */
  append(values: readonly string[]): void {
    const steps = values.map((value) => `${this.cells}[${this.end}++] = ${value};`);
    this.code.line(steps.join(" ") || `${this.end}++;`);
  }

  cell(at: string, index: number): string {
    return `${this.cells}[${index === 0 ? at : `${at} + ${index}`}]`;
  }

  startOf(row: string): string {
    return this.code.local(`${row} * ${this.stride}`);
  }

  /** Reads the first cells into variables. */
  load(at: string, count: number): string[] {
    return Array.from({ length: count }, (_, index) => this.code.local(this.cell(at, index)));
  }

  forEach(body: (at: string) => void): void {
    const { code, name, stride } = this;
    const [at, end] = [code.name("i"), code.name("n")];
    const last = this.isFilling ? this.end : `${name}.count * ${stride}`;
    code.block(`for (let ${at} = 0, ${end} = ${last}; ${at} < ${end}; ${at} += ${stride})`, () => body(at));
  }
}

/** A buffer whose rows are found by their leading cells, latest first. A negative start ends the search. */
export class KeyedBuffer extends Buffer {
  private readonly index: string;

  constructor(
    code: Code,
    width: number,
    private readonly keyCells: number,
  ) {
    super(code, new Rows(width));
    this.index = code.constant(keyCells > 0 ? new RowIndex(this.rows, keyCells) : null);
  }

  override fill(body: () => void): void {
    if (this.keyCells > 0) this.code.line(`${this.index}.indexed = 0;`);
    super.fill(body);
  }

  /** The start of the first row that may have these keys. */
  first(keys: readonly string[]): string {
    const { index, end, stride } = this;
    if (keys.length === 0) return `${end} - ${stride}`;
    if (keys.length === 1) return `${index}.first(${keys[0]}, ${end})`;
    return `${end} < ${INDEXED_ROWS * stride} ? ${end} - ${stride} : ${index}.firstOf([${keys.join(", ")}], ${end})`;
  }

  next(at: string): string {
    return this.keyCells === 0 ? `${at} - ${this.stride}` : `${this.index}.next(${at})`;
  }

  /** Returns the variable that holds where the row with these keys starts, adding it with `rest` if it is new. */
  findOrAdd(keys: readonly string[], rest: readonly string[]): string {
    const { code } = this;
    const at = code.local(this.first(keys));
    const differs = keys.map((key, position) => `${this.cell(at, position)} !== ${key}`);
    if (keys.length > 0)
      code.line(`while (${at} >= 0 && (${differs.join(" || ")})) ${at} = ${this.next(at)};`);
    code.block(`if (${at} < 0)`, () => {
      code.line(`${at} = ${this.end};`);
      this.append([...keys, ...rest]);
    });
    return at;
  }

  rejectNearTies(keys: readonly Column[]): void {
    keys.forEach(({ type }, position) => {
      if (type.kind === "double") this.code.line(`${this.name}.rejectNearTies(${position});`);
    });
  }
}
