import type { Attributes } from "../../core/value";
import { DAY, HOUR, parseTimestamp, timestampProblems } from "../limits/timestamp";
import { blocksOf, isEmpty, isUnknown, membersOf, quote, type Spelling, textOf } from "../limits/values";
import type { Period, Schedule } from "./maintenance-availability";
import { occurrences, recurrenceFault } from "./recurrence";

// The third kind exists from provider 7.40.0.
const KINDS = ["daily_maintenance_window", "recurring_window", "recurring_maintenance_window"];
const DAILY_LENGTH = 4 * HOUR;

/** What was read from a part of a maintenance policy. The value is missing when it is wrong or unknown. */
export interface Reading<T> {
  readonly problems: string[];
  readonly value?: T;
}

/** Reads the one window of a `maintenance_policy` block. */
export function readWindow(policy: Attributes, spell: Spelling): Reading<Schedule> {
  const choice = `${spell("daily_maintenance_window")} or ${spell("recurring_window")}`;
  const needs = `${spell("maintenance_policy")} needs exactly one window`;
  if (KINDS.every((kind) => isEmpty(policy[kind]))) {
    return { problems: [`${needs}, even if it is only there for exclusions, but has none. Set ${choice}.`] };
  }
  if (KINDS.flatMap((kind) => membersOf(policy[kind])).length > 1) {
    return { problems: [`${needs}, but has several. Keep either ${choice}.`] };
  }
  const [daily] = blocksOf(policy.daily_maintenance_window);
  const [recurring] = blocksOf(policy.recurring_window);
  if (daily) return readDaily(daily, spell);
  return recurring ? readRecurring(recurring, spell) : { problems: [] };
}

/** Reads the `start_time` and `end_time` of a window or an exclusion, which `owner` names. */
export function readPeriod(block: Attributes, owner: string, spell: Spelling): Reading<Period> {
  const start = parseTimestamp(block.start_time);
  const end = parseTimestamp(block.end_time);
  if (start === undefined || end === undefined) {
    return {
      problems: ["start_time", "end_time"].flatMap((name) =>
        timestampProblems(`The ${spell(name)} of ${owner}`, block[name]),
      ),
    };
  }
  if (end > start) return { problems: [], value: { start, end } };
  return {
    problems: [
      `The ${spell("end_time")} of ${owner} is ${quote(block.end_time)}, but must be after its ${spell("start_time")}, ${quote(block.start_time)}. Make it later.`,
    ],
  };
}

function readDaily({ start_time: time }: Attributes, spell: Spelling): Reading<Schedule> {
  if (isUnknown(time)) return { problems: [] };
  // The provider takes "3:00" in the state for "03:00", so a plan can hold either.
  const match = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(textOf(time) ?? "");
  if (!match) {
    return {
      problems: [
        `The ${spell("start_time")} of ${spell("daily_maintenance_window")} is ${quote(time)}, which is not a time of day. Write it as HH:MM in UTC, such as "03:00".`,
      ],
    };
  }
  const start = (Number(match[1]) * 60 + Number(match[2])) * 60_000;
  const openings = (from: number, to: number): number[] => {
    const first = start + Math.ceil((from - start) / DAY) * DAY;
    return Array.from({ length: Math.floor((to - first) / DAY) + 1 }, (_, day) => first + day * DAY);
  };
  return { problems: [], value: { start, end: start + DAILY_LENGTH, openings } };
}

function readRecurring(window: Attributes, spell: Spelling): Reading<Schedule> {
  const owner = spell("recurring_window");
  const { problems, value: first } = readPeriod(window, owner, spell);
  if (isUnknown(window.recurrence)) return { problems };
  const recurrence = textOf(window.recurrence) ?? "";
  const fault = recurrenceFault(recurrence);
  if (fault) {
    return {
      problems: [
        ...problems,
        `The ${spell("recurrence")} of ${owner} is ${quote(recurrence)}, but ${fault}. Write an RFC 5545 rule such as "FREQ=WEEKLY;BYDAY=SA,SU".`,
      ],
    };
  }
  return {
    problems,
    value: first && { ...first, openings: (from, to) => occurrences(recurrence, first.start, from, to) },
  };
}
