/** What synth takes for granted, and an emitted stack has to confirm at plan time. No rule needs to know of this. */

import { type Change, stays } from "../core/change";
import type { Changes } from "../core/changes";
import type { Assumption, Phase } from "../core/step";
import { isOn, lastName, overlap, type Path, textAt, textsAt, type Value, valuesAt } from "../core/value";
import { isManaged } from "./certificates/certificates";
import { DIRECT_ATTRIBUTES, MAP_ATTRIBUTE, TLS_PROXIES } from "./certificates/serving";
import { protectionsOf } from "./data/data-loss";
import { REMOVE_DEFAULT } from "./gke/pools";
import { SCHEME } from "./load-balancing/schemes";
import { ownsRanges, POD_RANGE_NAMES, rangeEdits, RANGES } from "./network/ranges";
import { replications } from "./sql/replications";
import {
  ADDRESSES,
  BACKEND_SERVICE,
  CERTIFICATES,
  CLUSTER,
  FORWARDING_RULES,
  GLOBAL_FORWARDING_RULE,
  MAP_ENTRY,
  NODE_POOL,
  PROXIES,
  SQL_INSTANCE,
  SUBNETWORK,
} from "./types";
import { hasTimeout } from "./catalog/catalog";
import { DATA_TYPES } from "./catalog/roles";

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

/** The settings whose change may need more than one apply. */
function phasedPaths(changes: Changes, change: Change): Path[] {
  const { type, before, action, unseen } = change;
  const when = (condition: boolean, ...paths: Path[]): Path[] => (condition ? paths : []);
  if (FORWARDING_RULES.includes(type)) {
    const servesTls = changes.targets(change, "before", "target").some((to) => TLS_PROXIES.includes(to.type));
    return [
      ...when(action === "replace", "ip_address"),
      ...when(servesTls, "target"),
      ...when(type === GLOBAL_FORWARDING_RULE, SCHEME),
    ];
  }
  if (type === CLUSTER) {
    const scopes = textsAt(before, "maintenance_policy.maintenance_exclusion.exclusion_options.scope");
    return [
      POD_RANGE_NAMES,
      REMOVE_DEFAULT,
      ...when(isOn(before, "network_policy.enabled"), "addons_config.network_policy_config.disabled"),
      ...when(
        scopes.some((scope) => scope !== "NO_UPGRADES"),
        "release_channel.channel",
      ),
    ];
  }
  if (type === SQL_INSTANCE) {
    const group = replications(changes).find(
      ({ primary, replicas }) => primary === change || replicas.includes(change),
    );
    const others = group ? (group.primary === change ? group.replicas : [group.primary]) : [];
    const settings = (paths: readonly Path[]): Path[] => paths.filter((path) => path.startsWith("settings."));
    const isBusy = others.some((other) => other.action !== "none" || settings(other.unseen).length > 0);
    return [...when(others.length > 0, "database_version"), ...when(isBusy, ...settings(unseen))];
  }
  return [
    ...when(
      TLS_PROXIES.includes(type),
      ...[MAP_ATTRIBUTE, ...DIRECT_ATTRIBUTES].filter((name) => change.declares(name)),
    ),
    ...when(type === MAP_ENTRY, "certificates"),
    ...when(type === BACKEND_SERVICE, SCHEME),
  ];
}

/** Synth takes a value that only a plan can see for unchanged. */
function holds(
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

export function planChecks(changes: Changes, phases: Phase[]): Assumption[] {
  const types = [...FORWARDING_RULES, ...TLS_PROXIES, CLUSTER, SQL_INSTANCE, MAP_ENTRY, BACKEND_SERVICE];
  const unseen = changes.ofType(...types).filter(({ before, unseen }) => before && unseen.length > 0);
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
    ...unseen.flatMap((change) => phasedPaths(changes, change).flatMap((path) => holds(change, path))),
    ...ranges.flatMap(({ subnet, stored }) =>
      holds(subnet, RANGES, ["range_name", "ip_cidr_range"], { [RANGES]: stored.map(({ block }) => block) }),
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
