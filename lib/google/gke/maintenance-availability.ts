import { DAY, HOUR } from "../limits/timestamp";

// Google's pages give both 32 and 92 days. A policy that fails over 92 days fails over 32 too.
export const ROLLING_DAYS = 92;
export const NEEDED_HOURS = 48;
export const SHORTEST_HOURS = 4;

const ROLLING = ROLLING_DAYS * DAY;

/** From `start` up to `end`, in milliseconds since 1970. */
export interface Period {
  readonly start: number;
  readonly end: number;
}

/** A maintenance window: its first opening, and when it opens between two times. */
export interface Schedule extends Period {
  readonly openings: (from: number, to: number) => number[];
}

/** A rolling period with too little time for maintenance. */
export interface Shortfall extends Period {
  readonly hours: number;
}

/** The worst rolling period around the first freeze that has a bad one; without freezes, of the first year. */
export function findShortfall(schedule: Schedule, freezes: Period[]): Shortfall | undefined {
  const spans =
    freezes.length === 0
      ? [{ start: schedule.start, end: schedule.start + 366 * DAY + ROLLING }]
      : freezes.map(({ start, end }) => ({
          start: Math.max(start - ROLLING, schedule.start),
          end: end + ROLLING,
        }));
  for (const span of spans) {
    const worst = worstPeriod(span, usableStretches(schedule, freezes, span));
    if (worst && worst.hours < NEEDED_HOURS) return worst;
  }
  return undefined;
}

function usableStretches(schedule: Schedule, freezes: Period[], span: Period): Period[] {
  const length = schedule.end - schedule.start;
  let stretches: Period[] = [];
  // The margin of a day keeps a stretch that crosses an edge of the span from looking too short.
  for (const start of schedule.openings(span.start - length - DAY, span.end + DAY)) {
    const last = stretches.at(-1);
    if (last && last.end >= start) stretches.splice(-1, 1, { start: last.start, end: start + length });
    else stretches.push({ start, end: start + length });
  }
  for (const freeze of freezes) {
    stretches = stretches
      .flatMap(({ start, end }) => [
        { start, end: Math.min(end, freeze.start) },
        { start: Math.max(start, freeze.end), end },
      ])
      .filter(({ start, end }) => end > start);
  }
  return stretches.filter(({ start, end }) => end - start >= SHORTEST_HOURS * HOUR);
}

function worstPeriod(span: Period, stretches: Period[]): Shortfall | undefined {
  const latest = span.end - ROLLING;
  let worst: Shortfall | undefined;
  // Sliding a period later costs it time only while its start is in a stretch, so the worst starts at an end.
  for (const start of [span.start, ...stretches.map(({ end }) => end), latest]) {
    if (start < span.start || start > latest) continue;
    const end = start + ROLLING;
    let open = 0;
    for (const stretch of stretches) {
      open += Math.max(0, Math.min(end, stretch.end) - Math.max(start, stretch.start));
    }
    if (!worst || open / HOUR < worst.hours) worst = { start, end, hours: open / HOUR };
  }
  return worst;
}
