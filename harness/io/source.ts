/** A user's text, and what to call it in an error. */
export interface Source {
  readonly text: string;
  /** Set only when `text` is a whole file, so that a position in one is a position in the other. */
  readonly file?: string;
}
