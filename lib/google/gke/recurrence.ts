import type * as rrule from "rrule";
import { DAY } from "../limits/timestamp";

const MOST_A_DAY = 24;
/** After 400 years the calendar repeats, weekdays and all. */
const ERA = 146_097 * DAY;
/** Where rrule gives up its search for a next occurrence. */
const HORIZON = Date.UTC(9999, 0);

const WEEKDAY = "(MO|TU|WE|TH|FR|SA|SU)";
const listOf = (item: string): RegExp => new RegExp(`^${item}(,${item})*$`);
const POSITIVE = /^0*[1-9]\d*$/;
const ORDINALS = listOf("[+-]?0*[1-9]\\d{0,2}");

// rrule passes malformed values through, and on some of them it never returns.
const PARTS = new Map<string, RegExp>([
  ["FREQ", /^(DAILY|WEEKLY|MONTHLY|YEARLY)$/],
  ["INTERVAL", POSITIVE],
  ["COUNT", POSITIVE],
  ["UNTIL", /^\d{8}(T\d{6}Z?)?$/],
  ["WKST", new RegExp(`^${WEEKDAY}$`)],
  ["BYDAY", listOf(`([+-]?[1-9]\\d?)?${WEEKDAY}`)],
  ["BYMONTH", listOf("(0?[1-9]|1[0-2])")],
  ["BYMONTHDAY", listOf("[+-]?(0?[1-9]|[12]\\d|3[01])")],
  ["BYYEARDAY", ORDINALS],
  ["BYWEEKNO", ORDINALS],
  ["BYSETPOS", listOf("[+-]?([1-9]\\d?|[12]\\d\\d|3[0-5]\\d|36[0-6])")],
  ["BYHOUR", listOf("([01]?\\d|2[0-3])")],
  ["BYMINUTE", listOf("[0-5]?\\d")],
  ["BYSECOND", listOf("[0-5]?\\d")],
]);

/** An RRULE as GKE's examples write it: upper case, with no spaces, no `RRULE:` and no last semicolon. */
export function cleanRecurrence(text: string): string {
  return text
    .toUpperCase()
    .replace(/\s/g, "")
    .replace(/^RRULE:|;$/g, "");
}

/** What keeps GKE from reading an RRULE, as a clause. */
export function recurrenceFault(text: string): string | undefined {
  const parts = cleanRecurrence(text).split(";");
  const wrong = parts.find((part) => !PARTS.get(part.replace(/=.*/, ""))?.test(part.replace(/^\w+=/, "")));
  if (wrong?.startsWith("FREQ=")) return "FREQ must be DAILY, WEEKLY, MONTHLY or YEARLY";
  if (wrong !== undefined) return `"${wrong}" is not a valid part of an RRULE`;
  const times = parts
    .filter((part) => /^BY(HOUR|MINUTE|SECOND)=/.test(part))
    .reduce((count, part) => count * part.split(",").length, 1);
  if (times > MOST_A_DAY) return `it opens ${times} times a day, and at most ${MOST_A_DAY} can be checked`;
  return parts.some((part) => part.startsWith("FREQ=")) ? undefined : "it has no FREQ";
}

/** When a faultless RRULE that begins at `first` recurs between two times. Its days are those of UTC. */
export function occurrences(text: string, first: number, from: number, to: number): number[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most runs never need it, and it is slow to load.
  const { RRule } = require("rrule") as typeof rrule;
  // Google does not say how it judges a rule that ends, so only the time while it runs is held against it.
  const { count, until, ...options } = RRule.parseString(cleanRecurrence(text));
  // rrule walks from the first occurrence, which people often date 1970. Whole cycles can be skipped.
  const cycle = 7 * DAY * (options.interval ?? 1);
  const skips = options.freq === RRule.DAILY || options.freq === RRule.WEEKLY;
  const skipped = skips ? Math.max(0, Math.floor((from - first) / cycle) - 1) * cycle : 0;
  // A rule may never recur, such as one for 30 February. In the last era that search is short.
  const shift = Math.max(0, Math.floor((HORIZON - to) / ERA)) * ERA;
  return new RRule({ ...options, dtstart: new Date(first + skipped + shift) }, true)
    .between(new Date(from + shift), new Date(to + shift), true)
    .map((date) => date.getTime() - shift);
}
