import { isUnknown, quote, textOf } from "./values";

const RFC_3339 = /^(\d{4}-\d\d-\d\d)T((?:[01]\d|2[0-3]):\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)$/;

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** An RFC 3339 time in milliseconds since 1970, to the second. Anything else gives `undefined`. */
export function parseTimestamp(value: unknown): number | undefined {
  const [, date, clock, , offset] = RFC_3339.exec(textOf(value) ?? "") ?? [];
  if (!date || !clock || !offset) return undefined;
  const time = Date.parse(`${date}T${clock}${offset}`);
  // Date.parse takes 30 February for a day in March.
  return !Number.isNaN(time) && new Date(date).toISOString().startsWith(date) ? time : undefined;
}

export function formatTimestamp(time: number): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}

/**
 * A time as Google's APIs return it: in UTC, with 0, 3, 6 or 9 decimals. The provider compares times as
 * text, so any other spelling shows up in every plan. What is not a time is returned as it is.
 */
export function toUtc(text: string): string {
  const time = parseTimestamp(text);
  if (time === undefined) return text;
  const decimals = (RFC_3339.exec(text)?.[3] ?? "").padEnd(9, "0").replace(/(000)+$/, "");
  return formatTimestamp(time).replace("Z", decimals ? `.${decimals}Z` : "Z");
}

/** Why a required time cannot be read. `subject` names the attribute. */
export function timestampProblems(subject: string, value: unknown): string[] {
  if (isUnknown(value) || parseTimestamp(value) !== undefined) return [];
  return [
    `${subject} is ${quote(value)}, which is not an RFC 3339 time. Write a real date, a time with seconds and an offset, such as "2030-01-31T09:00:00Z" or "2030-01-31T09:00:00-05:00".`,
  ];
}
