/** Takes a value through a sequence of others, an apply each, with waits between them. */

import { type Change, stays } from "./change";
import { type Details, type Findings, notAfter, runsBefore, step, stepOf } from "./findings";
import { type Edit, idOf, isSoak, type StepId, type Wait, type Written } from "./step";
import type { Path } from "./value";

export interface Stop extends Omit<Details, "until" | "since"> {
  /** Tells it from the other stops of the walk. */
  readonly name: string;
  readonly values: Record<Path, Written>;
  /** What has to be over before the next step. A soak counts from the end of this one. */
  readonly then?: Wait[];
  /** The cloud is there already, so only its waits are left. */
  readonly reached?: boolean;
}

export interface Walk {
  /** The first is the one that the steps are known by. */
  readonly paths: [Path, ...Path[]];
  readonly stops: Stop[];
  /** Of the last step, which leaves the config as the user wrote it. */
  readonly end?: Details;
  /** Steps of other resources that come after the last stop and its waits, and before the last step. */
  readonly gates?: StepId[];
}

export function stopOf(change: Change, path: Path, name: string): StepId {
  return { at: change.address, action: "update", path, stop: name };
}

export function* walk(change: Change, { paths, stops, end = {}, gates = [] }: Walk): Findings {
  const at = change.address;
  let previous: StepId | undefined;
  let until = paths.map((path): Edit => ({ at, op: "freeze", path }));
  let pending: Wait[] = [];
  for (const { name, values, then = [], reached, waits = [], ...words } of stops) {
    if (reached) {
      pending.push(...then);
      continue;
    }
    const id = stopOf(change, paths[0], name);
    yield step(id, { ...words, until, waits: [...pending, ...waits] });
    if (previous) yield runsBefore(previous, id);
    previous = id;
    until = Object.entries(values).map(([path, value]): Edit => ({ at, op: "set", path, value }));
    pending = then.map((wait) => (isSoak(wait) ? { ...wait, startedBy: idOf(id) } : wait));
  }

  const last = stepOf(change, paths[0]);
  const waits = [...(gates.length > 0 ? [] : pending), ...(end.waits ?? [])];
  yield step(last, { ...end, until: [...until, ...(end.until ?? [])], waits });
  if (previous) yield runsBefore(previous, last);
  for (const gate of gates) {
    yield step(gate, { waits: pending });
    if (previous) yield runsBefore(previous, gate, end.why);
    yield stays(change) && previous ? runsBefore(gate, last) : notAfter(gate, last);
  }
}
