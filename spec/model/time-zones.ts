/** Named time zones, from the data that Node carries. Times are milliseconds since 1970. */
import { MS_PER_DAY } from "./instants.js";

/** Between these, versions of the zone database agree on all but the latest changes of law. */
export const ZONE_YEARS = [1976, 2026] as const;
const MOST_REMEMBERED = 20_000;

interface Zone {
  readonly format: Intl.DateTimeFormat;
  readonly offsets: Map<number, number>;
}

const zones = new Map<string, Zone | undefined>();

function zoneNamed(name: string): Zone | undefined {
  if (zones.has(name)) return zones.get(name);
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
    zones.set(name, { format, offsets: new Map() });
  } catch {
    zones.set(name, undefined);
  }
  return zones.get(name);
}

/** An abbreviation or a bare offset means different things to different engines. */
export function isKnownZone(name: string): boolean {
  return /^(utc|gmt|[a-z]+\/[\w/+-]+)$/i.test(name) && zoneNamed(name) !== undefined;
}

/** In hours. */
const ABBREVIATIONS: Readonly<Record<string, number>> = {
  ...{ z: 0, est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7 },
  ...{ bst: 1, cet: 1, cest: 2, eet: 2, eest: 3, jst: 9, kst: 9, aest: 10 },
};

/** How far clocks are ahead of UTC in a zone that PostgreSQL takes as fixed. Its `+02` lies west of Greenwich. */
export function fixedOffset(name: string): number | undefined {
  const lower = name.toLowerCase();
  if (Object.hasOwn(ABBREVIATIONS, lower)) return ABBREVIATIONS[lower] * 3_600_000;
  const [, sign, hours, minutes = "0"] = /^(?:utc|gmt)?([+-])(\d{1,2})(?::([0-5]\d))?$/.exec(lower) ?? [];
  return sign === undefined
    ? undefined
    : (sign === "+" ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes)) + 0;
}

/** How far a known zone's clocks are ahead of UTC at an instant. */
export function offsetAt(name: string, instant: number): number {
  const zone = zoneNamed(name);
  if (!zone || !(Math.abs(instant) < 1e15)) return 0;
  let offset = zone.offsets.get(instant);
  if (offset === undefined) {
    const [, sign, ...parts] = /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(zone.format.format(instant)) ?? [];
    const seconds = parts.reduce((total, part) => total * 60 + Number(part ?? 0), 0);
    offset = (sign === "-" ? -1000 : 1000) * seconds;
    if (zone.offsets.size >= MOST_REMEMBERED) zone.offsets.clear();
    zone.offsets.set(instant, offset);
  }
  return offset;
}

/** The offset when its clocks show this time: the later one if they show it twice, the earlier if never. */
export function offsetOfClock(name: string, clock: number): number {
  const after = offsetAt(name, clock + MS_PER_DAY);
  return offsetAt(name, clock - after) === after ? after : offsetAt(name, clock - MS_PER_DAY);
}

/** The instants of a year at which a zone's offset changes. */
export function changesIn(name: string, year: number): number[] {
  return Array.from({ length: 12 }, (_, month) => month).flatMap((month) => {
    let [before, after] = [Date.UTC(year, month), Date.UTC(year, month + 1)];
    const offset = offsetAt(name, before);
    if (offset === offsetAt(name, after)) return [];
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (offsetAt(name, middle) === offset) before = middle;
      else after = middle;
    }
    return [after];
  });
}
