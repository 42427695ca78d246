/** When a wait ends. */

import type { Time } from "../core/changes";
import { isSoak, type Phase, type Soak, type Wait } from "../core/step";

/** The moment that a soak counts from, if it has begun. */
export function soakStart({ clock, startedBy, since }: Soak, { clocks }: Time): string | undefined {
  const start = startedBy ? undefined : (clocks?.[clock] ?? since);
  return start && new Date(start).toISOString();
}

/** The wait as a phase has it, or nothing if it is a soak that is over. */
export function remaining(wait: Wait, time: Time): Phase["waits"] {
  if (!isSoak(wait)) return [wait];
  // A soak of no length only keeps a clock, which shows that its step has run.
  if (wait.minutes === 0) return [];
  const start = soakStart(wait, time);
  if (start === undefined) return wait.startedBy || time.clocks ? [wait] : [];
  const end = Date.parse(start) + wait.minutes * 60_000;
  // Terraform tells the time in whole seconds.
  const endsAt = new Date(Math.ceil(end / 1000) * 1000).toISOString().replace(".000", "");
  return end > time.now ? [{ ...wait, endsAt }] : [];
}

export function isPending(wait: Wait, time: Time): boolean {
  return isSoak(wait) ? remaining(wait, time).length > 0 : !wait.met;
}
