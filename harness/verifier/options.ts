import type { EdgeShare } from "./search/odds.js";

export const DEFAULT_SEED = 1;

export interface CheckOptions {
  readonly seed: number;
  /** Without it, the search stops at a default number of databases or of steps, whichever comes first. */
  readonly databases?: number;
  readonly timeoutSeconds?: number;
  /** What would be a warning fails the case. */
  readonly strict?: boolean;
  /** By default "some" for a rewrite. An engine gets "none", since its adapter may not carry such values. */
  readonly edges?: EdgeShare;
  /** False leaves out the list of what no database reached, for a caller that does not show it. */
  readonly listsUnexercised?: boolean;
  /** On unless false. */
  readonly shrink?: boolean;
}
