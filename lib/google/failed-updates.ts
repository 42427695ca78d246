/** The state may show an update as done that Google has refused. */

import type { Change } from "../core/change";
import type { Changes } from "../core/changes";
import { assuming, type Remark } from "../core/findings";
import { type Path, textsAt } from "../core/value";
import { CLUSTER, FORWARDING_RULES, NODE_POOL, PROXIES, SUBNETWORK } from "./types";

/** When an update of any other type fails, the provider saves the planned values to the state all the same. */
export function savesFailedUpdates(type: string, held: Path[] = []): boolean {
  // Of a cluster it saves the sets, such as its pod ranges. A held block has computed values, and is left to its rule.
  if (type === CLUSTER) return held.length === 0;
  return ![SUBNETWORK, NODE_POOL, ...PROXIES, ...FORWARDING_RULES].includes(type);
}

/** Those who tried an edit in one apply may have a state that shows the failed update of `path` as done. */
export function asStored(
  changes: Changes,
  change: Change,
  path: Path,
  that: "hasOnly" | "hasOneOf" = "hasOnly",
): Remark[] {
  const { address: at, before } = change;
  const otherwise = `has another ${path} than the state says, as a failed apply leaves it`;
  // An update of our own that failed is repeated instead.
  return changes.mayHaveFailed(change)
    ? []
    : [assuming({ at, that, path, values: textsAt(before, path), otherwise })];
}
