/** Judges the right side's rows on one database: is there a right answer of the left side that equals them? */
import type { Coincidence, Compiled } from "../../../spec/program/backend.js";
import type { Rows } from "../../../spec/program/rows.js";
import type { Trial } from "../../../spec/program/choices.js";
import type { Prepared } from "../../../spec/program/prepare/index.js";
import type { Program } from "../../../spec/program/program.js";
import { Alternatives } from "./alternatives.js";
import { DIFFERENT, SAME, UNSETTLED, type Judgement } from "./judgement.js";
import { AnswerMatcher } from "./matcher.js";
import { Sequences } from "./sequences.js";

const MOST_ALTERNATIVES = 150;

const PADDING: Judgement = {
  kind: "doubtful",
  doubt: {
    assumption: "trailing spaces in a result do not count",
    reason: "the results differ in trailing spaces alone, and engines differ on whether those count",
  },
};

/** What the oracle must find too. */
export interface Evidence {
  /** The right rows' positions, in the sequence that the left side forbids. */
  readonly sequence: readonly number[];
  /** One trial for each answer of the left side. */
  readonly leftTrials: readonly Trial[];
}

export class Judge {
  readonly matcher: AnswerMatcher;
  readonly sequences: Sequences;
  /** Set when the latest judgement was DIFFERENT. */
  evidence: Evidence = { sequence: [], leftTrials: [] };
  /** The steps spent on the left side's other answers in the latest judgement. */
  work = 0;
  private readonly padded?: AnswerMatcher;

  /** Without a right program, the rows have the left side's types. An engine's come in the order that it chose. */
  constructor(
    private readonly left: Compiled,
    program: Prepared,
    right?: Program,
    fromEngine = right === undefined,
  ) {
    const types = (right ?? program).output.map(({ type }) => type);
    this.matcher = new AnswerMatcher(program, fromEngine ? undefined : types);
    this.sequences = new Sequences(program.order.length > 0, fromEngine ? undefined : right);
    const pads =
      program.dialect.padsChar ||
      [...types, ...program.output.map(({ type }) => type)].some(
        ({ fixed, length }) => fixed && (length === undefined || !program.dialect.values.blankPadded),
      );
    if (pads) this.padded = new AnswerMatcher(program, fromEngine ? undefined : types, true);
  }

  /** `leftRows` is the answer of the left side's latest run, which was under `trial`. Throws RunAborted. */
  judge(trial: Trial, leftRows: Rows, rightRows: Rows, rightDraws: Coincidence = "possible"): Judgement {
    this.work = 0;
    if (this.matcher.isCopy(leftRows, rightRows)) return SAME;
    const { chose } = this.left;
    const count = this.sequences.count(rightRows);
    let judgement = SAME;
    for (let index = 0; index < count && judgement !== DIFFERENT; index++) {
      const sequence = this.sequences.nth(rightRows, index, count);
      // By now the buffer may hold another of the left side's answers, which serves as well.
      if (this.matcher.permits(leftRows, rightRows, sequence)) continue;
      const found = this.searchAnswers(trial, chose ? undefined : leftRows, rightRows, sequence, rightDraws);
      if (found !== SAME) judgement = found;
    }
    return judgement;
  }

  private searchAnswers(
    trial: Trial,
    onlyAnswer: Rows | undefined,
    rightRows: Rows,
    sequence: readonly number[],
    rightDraws: Coincidence,
  ): Judgement {
    const alternatives = new Alternatives();
    const leftTrials: Trial[] = [];
    let paddingOnly = false;
    do {
      const leftRows = onlyAnswer ?? this.left.run(trial, alternatives);
      this.work += onlyAnswer ? 0 : 4 * this.left.work;
      // An answer that needs two equal UUIDs is none.
      if (rightDraws === "none" && this.left.coincidence === "avoidable") continue;
      if (this.matcher.permits(leftRows, rightRows, sequence)) return SAME;
      paddingOnly ||= this.padded?.permits(leftRows, rightRows, sequence) === true;
      leftTrials.push({ ...trial, ranks: alternatives.ranks });
      if (Math.max(leftTrials.length, alternatives.estimate) > MOST_ALTERNATIVES) return UNSETTLED;
    } while (alternatives.advance());
    if (paddingOnly) return PADDING;
    if (alternatives.repeated) return UNSETTLED;
    this.evidence = { sequence: sequence.slice(0, rightRows.count), leftTrials };
    return DIFFERENT;
  }
}
