export const DEFAULT_SEED = 1;

export interface CheckOptions {
  readonly seed: number;
  /** Without it, the search stops at a default number of databases or of steps, whichever comes first. */
  readonly databases?: number;
  readonly timeoutSeconds?: number;
  /** What would be a warning fails the case. */
  readonly strict?: boolean;
  /** On unless false. */
  readonly shrink?: boolean;
}
