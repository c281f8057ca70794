/** How the explorer shares its databases among its methods. */

export const MOST_ROWS_PER_TABLE = [1, 2, 2, 3, 3, 3, 4, 4, 6];
export const WORKER_COUNTS = [1, 2, 2, 2, 3, 3, 3, 4, 4];

/** A run that takes more steps than this is costly. */
export const COSTLY_WORK = 300;
export const RUNAWAY_WORK = 20_000;
/** Costly databases get at most this share of all the work, so that small ones keep coming. */
export const COSTLY_SHARE = 0.4;
/** Growing toward a threshold gets at least this share, where other costly databases would leave it less. */
export const GROWTH_SHARE = 0.2;
/** Twins of productive rows get this share, once aiming has started in a pair of many scans. In a large plan little else returns rows. */
export const TWINNING_SHARE = { usual: 0.2, largePlan: 0.35 };
export const LARGE_PLAN_SCANS = 8;

/** Most differences show within this many runs, so slower methods start only after them. */
export const QUICK_RUNS = 3000;

/**
 * Building starts after so many runs or so much work, for plans with a gap in their coverage or with many scans. The pause
 * between builds grows while they reach nothing new: by `growth` in all, shared among the plan's scans,
 * and faster once the plans have returned rows.
 */
export const BUILDING = {
  afterRuns: 200,
  afterWork: 100_000,
  manyScans: 5,
  firstPause: 10,
  growth: { withoutRows: 0.15, withRows: 1.5 },
};

/**
 * Aiming at single tests starts at this age. The pause between aims grows by `growth`, shared among the plan's scans.
 * Drawn rows do well on a small plan, so there each aim gets only a few tries.
 */
export const AIMING = { afterRuns: 1000, firstPause: 30, growth: 0.12, manyScans: 4, triesWithFewScans: 2 };

/** Cloning starts with aiming, in plans of this many scans. In smaller ones with one threshold, growth does as well. */
export const FEWEST_SCANS_TO_CLONE = 3;

/** How many databases hold the edges of their types. */
export type EdgeShare = "none" | "some" | "mostly";

/** A witness of plain values is easier to read, so the first runs have only those. */
export const EDGE_ODDS: Readonly<Record<EdgeShare, { afterRuns: number; percent: number }>> = {
  none: { afterRuns: Infinity, percent: 0 },
  some: { afterRuns: 50, percent: 11 },
  mostly: { afterRuns: 0, percent: 85 },
};

/** One roll of 100 picks each step. Below these it draws a fresh database, or else grows a find. */
export const FRESH_BELOW = 45;
export const GROW_BELOW = { withThresholds: 60, without: 47 };
/** From this roll on, the database to vary is the one closest to flipping a comparison. */
export const FRONTIER_FROM = 80;

/** The other odds, in percent. */
export const CHANCE = {
  tune: 5,
  clone: 4,
  resumeCostly: 30,
  growProductive: 70,
  growAgain: 30,
  mutateGrown: 30,
  steerIntact: 8,
  steerAfterStep: 10,
  redrawTrial: 50,
  allowEmptyTables: 25,
  emptyTable: 30,
};

/** How `sparseness` rises after a costly fresh database, and how far. After a cheap one it falls by 1. */
export const SPARSENESS = { afterCostly: 5, most: 90 };
export const MOST_ROWS_TO_GROW_AGAIN = 100;
/** A frontier database with fewer rows is tried even when costly ones have had their share. */
export const AFFORDABLE_ROWS = 50;
export const MOST_MUTATIONS = 3;
