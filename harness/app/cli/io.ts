/** All that the command line takes from its process, so that tests can stand in for it. */
export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

export interface Io {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdin: () => AsyncIterable<Buffer> | Iterable<Buffer>;
  readonly stdout: Output;
  readonly stderr: Output;
  /** From this call on, Ctrl-C aborts the signal instead of ending the process. */
  readonly interruption: () => AbortSignal;
}

/** A user's text, unable to move the cursor or change colours. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, "\uFFFD");
}
