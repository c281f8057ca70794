/** What a check of the corpus gives. */
import type { CaseResult } from "../../spec/model/verdict.js";
import type { Folders } from "./run.js";

export interface Measure {
  readonly name: string;
  /** The cases that went well. It must not fall. */
  readonly count: number;
  /** Says what was counted, and out of how many. */
  readonly summary: string;
  /** The upstream goldens that are wrong, as `verdict id`. The set must not change. */
  readonly findings?: readonly string[];
  /** What fails the run whatever the floors are. */
  readonly problems: readonly string[];
}

export type Check = (folders: Folders) => Measure[] | Promise<Measure[]>;

export const described = ({ id, verdict, reason }: CaseResult): string =>
  `${id} is ${verdict}: ${reason ?? ""}`;
export const unless = (holds: boolean, problem: string): string[] => (holds ? [] : [problem]);
