/** What synth takes for granted, and an emitted stack has to confirm at plan time. */

import { type Change, stays } from "../core/change";
import type { Changes } from "../core/changes";
import type { Finder } from "../core/findings";
import type { Assumption, Phase } from "../core/step";
import { lastName, overlap, type Path, textAt, textsAt, type Value, valuesAt } from "../core/value";
import { hasTimeout } from "./catalog/catalog";
import { DATA_TYPES } from "./catalog/roles";
import { isManaged } from "./certificates/certificates";
import { protectionsOf } from "./data/data-loss";
import { ownsRanges, rangeEdits, RANGES } from "./network/ranges";
import {
  ADDRESSES,
  CERTIFICATES,
  FORWARDING_RULES,
  MAP_ENTRY,
  NODE_POOL,
  PROXIES,
  SUBNETWORK,
} from "./types";

/** A variable, drift or a new provider version can force a replacement that the config and state do not show. */
export const TRIPWIRE_TYPES = [
  ...DATA_TYPES.filter(hasTimeout),
  NODE_POOL,
  SUBNETWORK,
  MAP_ENTRY,
  ...ADDRESSES,
  ...FORWARDING_RULES,
  ...PROXIES,
  ...CERTIFICATES,
];

/** Synth takes a value that only a plan can see for unchanged. */
function assumeUnchanged(
  change: Change,
  path: Path,
  keys?: string[],
  stored: Value | undefined = change.before,
): Assumption[] {
  if (!change.unseen.some((unseen) => overlap(unseen, path))) return [];
  const values = keys
    ? valuesAt(stored, path).map((block) => keys.flatMap((key) => textAt(block, key) ?? []).join(" "))
    : textsAt(stored, path);
  return [{ at: change.address, that: "holds", path, keys, values: values.map(lastName) }];
}

export function planChecks(changes: Changes, phases: Phase[], finders: Finder[]): Assumption[] {
  const unseen = changes.all.filter(({ before, unseen }) => before && unseen.length > 0);
  const phasedPaths = (change: Change): Path[] =>
    [...new Set(finders.flatMap((finder) => finder.phasedBy?.(change, changes) ?? []))].sort();
  const ranges = rangeEdits(changes).filter(
    ({ subnet }) => subnet.unseen.length > 0 && ownsRanges(changes, subnet),
  );
  const meant = new Set(
    phases.flatMap(({ edits }) => edits.flatMap(({ op, at }) => (op === "replaceWith" ? [at] : []))),
  );
  // Creating first is how these are renewed safely.
  const isRenewable = (change: Change): boolean =>
    change.createsFirst && [NODE_POOL, ...CERTIFICATES].includes(change.type) && !isManaged(change);
  const staying = changes.ofType(...TRIPWIRE_TYPES).filter((one) => stays(one) && !meant.has(one.address));
  const isRefused = phases.length === 0;
  return [
    ...unseen.flatMap((change) => phasedPaths(change).flatMap((path) => assumeUnchanged(change, path))),
    ...ranges.flatMap(({ subnet, stored }) =>
      assumeUnchanged(subnet, RANGES, ["range_name", "ip_cidr_range"], {
        [RANGES]: stored.map(({ block }) => block),
      }),
    ),
    ...staying
      .filter((one) => !isRenewable(one))
      .map(({ address: at }): Assumption => ({ at, that: "stays" })),
    ...changes
      .ofType(...DATA_TYPES)
      .filter((one) => protectionsOf(one).length > 0 && (stays(one) || isRefused))
      .map(({ address: at }): Assumption => ({ at, that: "protected" })),
  ];
}
