import { type Change, copyOf, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import {
  amendment,
  type Finding,
  type Normaliser,
  refusal,
  revision,
  type Revision,
  step,
  stepOf,
  warning,
} from "../../core/findings";
import { blocksAt, isBlank, isOn, isWithin, type Path, valuesAt, withValue } from "../../core/value";
import { type Attribute, attributesOf } from "../catalog/catalog";
import { GUARDED_TYPES } from "../catalog/roles";
import { label } from "../label";
import { RANGES } from "../network/ranges";
import { SQL_INSTANCE, SUBNETWORK } from "../types";
import { adviceOn, type RemovalFault, removalFaultOf, trackedPathsOf } from "./removals";
import { isKnownNow, providerOf, settingOf } from "./values";

const IP_CONFIGURATION = "settings.ip_configuration";
const NETWORKS = `${IP_CONFIGURATION}.authorized_networks`;

const tracked = new Map<string, Path[]>();

function trackedPaths(type: string): Path[] {
  const paths = tracked.get(type) ?? [...trackedPathsOf(type), ...(type === SUBNETWORK ? [RANGES] : [])];
  tracked.set(type, paths);
  return paths;
}

const NEIGHBOURS = ["compute_firewall", "compute_router_nat", "compute_service_attachment", "storage_bucket"];
const TYPES = [...GUARDED_TYPES, ...NEIGHBOURS.map((name) => `google_${name}`)];

/** By type, the paths that each deploy notes as declared. A type's catalog entry is read only when it is asked for. */
export const TRACKED_PATHS: Record<string, Path[] | undefined> = Object.defineProperties(
  {},
  Object.fromEntries(TYPES.map((type) => [type, { get: () => trackedPaths(type) }])),
);

const OUTCOMES: Record<RemovalFault, string> = {
  unplanned: "would do nothing: the setting stays in force, with no trace in the config",
  unsent: "would do nothing: the provider plans it each time, and never sends it to Google",
  empty: "would fail: the provider sends Google a request with nothing in it",
};

/** Removing a setting does what the user meant, or is refused with what to write. */
export const silentNoOp: Normaliser = {
  id: "silent-no-op",
  consentable: true,
  *normalise(changes) {
    for (const change of changes.ofType(...TYPES)) {
      if (stays(change)) yield* removalsOf(changes, change);
    }
    for (const instance of changes.ofType(SQL_INSTANCE).filter(stays)) {
      if (instance.declares(IP_CONFIGURATION)) continue;
      const isOpen = valuesAt(instance.before, NETWORKS).length > 0;
      // After a failed update the state shows no network, although they are all still there.
      const isDoubtful = changes.mayHaveFailed(instance);
      if (changes.declaredBefore(instance).includes(IP_CONFIGURATION))
        yield* isOpen || isDoubtful ? closeAccess(instance) : [];
      else if (isOpen) {
        yield warning(
          instance,
          `${label(instance)} has authorized networks, and its config has no ip_configuration, so they stay. To close them, write the block with no networks. To keep them, list them, or put settings[0].ip_configuration in ignore_changes.`,
        );
      }
    }
  },
};

function* removalsOf(changes: Changes, change: Change): Iterable<Finding | Revision> {
  const { type, before } = change;
  const attributes = attributesOf(type, providerOf(changes, change));
  const declared = changes.declaredBefore(change);
  const removed: Path[] = [];
  for (const path of trackedPaths(type)) {
    const attribute = attributes.get(path);
    const isDropped = declared.includes(path) && !change.declares(path);
    // Most paths matter only once they are dropped, and asking the config for each is slow.
    if (!attribute || (!isDropped && attribute.unsent.length + attribute.empty.length === 0)) continue;
    const fault = removalFaultOf(type, attribute, change.declares(path));
    if (!fault || removed.some((outer) => isWithin(path, outer))) continue;
    const isPlanned = (): boolean =>
      valuesAt(before, path).length > 0 &&
      settingOf(change, "after", path).every(isBlank) &&
      isKnownNow(change, path);
    if (!(fault === "unplanned" ? isDropped : isPlanned())) continue;
    // Autopilot sets much by itself, and the provider overlooks that.
    if (isOn(before, "enable_autopilot") && !(isDropped && path === "master_authorized_networks_config"))
      continue;
    const instead = adviceOn(changes, change, attribute, fault);
    const breaks = `Removing ${path} from ${label(change)} ${OUTCOMES[fault]}.`;
    if (instead === undefined) {
      if (fault === "unplanned" && changes.mayHaveFailed(change)) yield* unlessAsStored(change, path, breaks);
      continue;
    }
    removed.push(path);
    // With a record of the last deploy that lacks it, it was set outside the config.
    const isOutside = !isDropped && Object.keys(changes.context.declaredBefore).length > 0;
    if (fault === "unplanned" && attribute.shape === "map" && attribute.empty.length === 0)
      yield* empty(change, attribute, breaks, instead);
    else if (fault === "unsent" && isOutside) yield warning(change, `${breaks} ${instead}`);
    else yield refusal(change, breaks, instead);
  }
}

/** A failed update may have turned a setting on, with nothing of that in the state. A plan reads it afresh. */
function* unlessAsStored(change: Change, path: Path, breaks: string): Iterable<Finding> {
  const [stored] = valuesAt(change.before, path);
  if (typeof stored !== "boolean") return;
  yield {
    ...refusal(change, breaks, `To undo what the failed apply did, write ${path} = ${stored}.`),
    unless: [{ at: change.address, path, that: "mentions", texts: [`,${stored},`] }],
  };
}

/** An empty map is all that the removal of a map can mean. */
function* empty(
  change: Change,
  { path }: Attribute,
  breaks: string,
  instead: string,
): Iterable<Finding | Revision> {
  yield amendment(change, [{ at: change.address, op: "set", path, value: {} }], { breaks, instead });
  yield revision(
    change.address,
    copyOf(change, { action: "update", after: withValue(change.after ?? {}, path, {}) }),
  );
}

/** Deleting the last network often takes its block along. This narrows access and leaves the rest as it is. */
function* closeAccess(instance: Change): Iterable<Finding | Revision> {
  const [stored = {}] = blocksAt(instance.before, IP_CONFIGURATION);
  const kept = Object.entries(stored).filter(
    ([name, value]) => name === "ipv4_enabled" || (typeof value !== "object" && !isBlank(value)),
  );
  yield amendment(
    instance,
    [{ at: instance.address, op: "set", path: IP_CONFIGURATION, value: [Object.fromEntries(kept)] }],
    {
      breaks: `${label(instance)} would stay open to its authorized networks: the provider plans nothing when ip_configuration is removed.`,
      instead: "Keep the block, with ipv4_enabled and no authorized_networks.",
    },
  );
  yield revision(instance.address, copyOf(instance, { action: "update" }));
  yield step(stepOf(instance, IP_CONFIGURATION), {
    says: `close the authorized networks of ${label(instance)}`,
  });
}
