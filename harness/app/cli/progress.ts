import { printable, type Output } from "./io.js";

/** Milliseconds before the first report of progress, and between reports. */
const TERMINAL = { first: 1000, every: 100 };
const LOG = { first: 15_000, every: 15_000 };
const ERASE_LINE = "\r\x1b[K";

/** One line that rewrites itself in a terminal, and an occasional line in a log. Short runs show nothing. */
export class Progress {
  private readonly pace: typeof TERMINAL;
  private due: number;
  private drawn = false;

  constructor(
    private readonly output: Output,
    private readonly terminal: boolean,
    private readonly now: () => number = () => performance.now(),
  ) {
    this.pace = terminal ? TERMINAL : LOG;
    this.due = now() + this.pace.first;
  }

  show(done: number, total: number, detail = ""): void {
    if (this.now() < this.due) return;
    this.due = this.now() + this.pace.every;
    const line = `relcheck: ${done}/${total} ${printable(detail).replace(/\s+/g, " ")}`.trimEnd();
    this.drawn = this.terminal;
    this.output.write(
      this.terminal ? ERASE_LINE + line.slice(0, (this.output.columns || 80) - 1) : `${line}\n`,
    );
  }

  clear(): void {
    if (this.drawn) this.output.write(ERASE_LINE);
    this.drawn = false;
  }
}
