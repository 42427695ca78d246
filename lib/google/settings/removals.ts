/** Which settings stay in force when a config drops them, and what to write instead. */

import type { Change } from "../../core/change";
import type { Changes } from "../../core/changes";
import {
  isBlank,
  isObject,
  isOn,
  isWithin,
  type Json,
  type Path,
  satisfies,
  textAt,
  textsAt,
  type Value,
  valuesAt,
} from "../../core/value";
import { type Attribute, attributesOf, isBlock, NEWEST, OLDEST } from "../catalog/catalog";
import { ownPart } from "../catalog/removal";
import { CLUSTER, NODE_POOL, SQL_INSTANCE, SUBNETWORK } from "../types";
import { DEFAULTS } from "./defaults";
import { leavesOf, settingOf } from "./values";

/** What the schema and the defaults cannot tell. */
interface Exception {
  /** Whether the setting is in force, so that the user would expect its removal to do something. */
  readonly inForce?: (change: Change, changes: Changes) => boolean;
  readonly instead?: string;
  /** Another way to write the same setting. */
  readonly unless?: Path;
}

const isZone = (place = ""): boolean => /-[a-z]$/.test(place);

/** A zonal cluster's node_locations leave out its own zone. */
function zonesOf(cluster: Change): string[] {
  const location = textAt(cluster.before, "location") ?? "";
  return [
    ...textsAt({ zones: settingOf(cluster, "after", "node_locations") }, "zones"),
    ...(isZone(location) ? [location] : []),
  ];
}

const EXCEPTIONS: Record<string, Record<Path, Exception | undefined> | undefined> = {
  [CLUSTER]: {
    master_authorized_networks_config: {
      inForce: ({ before }) => valuesAt(before, "master_authorized_networks_config").length > 0,
      instead:
        "To admit no outside network, write the block with no cidr_blocks. To admit all, list 0.0.0.0/0.",
    },
    workload_identity_config: {
      instead:
        'To turn it off, move the node pools to the mode GCE_METADATA, then write the block with workload_pool = "".',
    },
    release_channel: {
      instead:
        'To leave the channel, write the block with channel = "UNSPECIFIED". The default is "REGULAR".',
    },
    node_locations: {
      // By itself, Google gives a regional cluster three zones.
      inForce: ({ before }) =>
        valuesAt(before, "node_locations").length !== (isZone(textAt(before, "location")) ? 0 : 3),
      instead:
        "List the zones that are to stay. For a zonal cluster with no other zone, that is the empty list.",
    },
    logging_service: { unless: "logging_config" },
    monitoring_service: { unless: "monitoring_config" },
    dns_config: { instead: 'To go back to kube-dns, write the block with cluster_dns = "PLATFORM_DEFAULT".' },
  },
  [NODE_POOL]: {
    "node_config.labels": {
      instead: "The provider cannot remove a pool's last label. Keep one, of any name.",
    },
    "node_config.disk_size_gb": { unless: "node_config.boot_disk" },
    node_locations: {
      inForce: (pool, changes) =>
        changes
          .targets(pool, "before", "cluster")
          .some((cluster) => !satisfies(valuesAt(pool.before, "node_locations"), zonesOf(cluster))),
      instead: "List the zones that the pool is to have.",
    },
  },
  [SQL_INSTANCE]: {
    "settings.ip_configuration": {
      instead: "Write the block with the access that you want. A private network cannot be taken away again.",
    },
  },
  [SUBNETWORK]: {
    log_config: {
      // Provider 6 overlooks the removal for as long as this attribute, which 7 has lost, is true.
      inForce: ({ before }) => isOn(before, "enable_flow_logs"),
      instead:
        "This provider cannot turn flow logs off. Use provider 7, or first run gcloud compute networks subnets update with --no-enable-flow-logs.",
    },
    ipv6_access_type: { inForce: (subnet) => settingOf(subnet, "after", "stack_type")[0] !== "IPV4_ONLY" },
  },
  // The provider drops a list of several, and overlooks the removal of a single range.
  google_compute_firewall: {
    source_ranges: {
      inForce: ({ before, after }) =>
        valuesAt(before, "source_ranges").length === 1 &&
        ["source_tags", "source_service_accounts"].some((path) => valuesAt(after, path).length > 0),
      instead: "Give the firewall rule a new name, so that it is made anew without the range.",
    },
  },
};

/** These steer the provider and are no setting, or have a rule of their own. */
const NO_SETTING =
  /^(deletion_policy|min_master_version|remove_default_node_pool|secondary_ip_range|external_managed_\w+|(delete|send)_\w+|params|replica_configuration|md5_authentication_keys)(\.|$)/;

/** How the provider fails a removal: it plans nothing, plans it and sends nothing, or sends an empty request. */
export type RemovalFault = "unplanned" | "unsent" | "empty";

export function removalFaultOf(
  type: string,
  { path, computed, kept, unsent, empty }: Attribute,
  isDeclared = false,
): RemovalFault | undefined {
  if (NO_SETTING.test(path) || (type === CLUSTER && /^node_(config|pool)(\.|$)/.test(path))) return undefined;
  if (isDeclared && empty.includes("unset")) return "empty";
  if (computed || kept || (type === SUBNETWORK && path === "log_config")) return "unplanned";
  return empty.includes("unset") ? "empty" : unsent.includes("unset") ? "unsent" : undefined;
}

/** The paths that a deploy notes as declared. The state alone cannot tell removed from never there. */
export function trackedPathsOf(type: string): Path[] {
  const all = [OLDEST, NEWEST].flatMap((version) => [...attributesOf(type, version).values()]);
  const matters = (attribute: Attribute): boolean => {
    const fault = removalFaultOf(type, attribute);
    if (fault !== "unplanned" || EXCEPTIONS[type]?.[attribute.path]) return fault !== undefined;
    return leavesOf(type, attribute.path).some((leaf) => defaultsOf(type, leaf) !== undefined);
  };
  return [...new Set(all.filter(matters).map(({ path }) => path))];
}

function defaultsOf(type: string, leaf: Attribute): Json[] | undefined {
  const listed = DEFAULTS[type]?.[leaf.path];
  return (
    listed ?? (leaf.shape === "bool" && leaf.replaces.length === 0 ? [leaf.default ?? false] : undefined)
  );
}

/** The attributes at a path, or inside it, that are not as they would be had the config never set them. */
function settingsInForce({ type, before }: Change, path: Path, fault: RemovalFault): [Attribute, Json][] {
  return leavesOf(type, path).flatMap((leaf): [Attribute, Json][] => {
    const assumed = fault === "unplanned" || leaf.computed ? undefined : [leaf.default ?? null];
    const defaults = defaultsOf(type, leaf) ?? assumed;
    const stored = valuesAt(before, leaf.path).map(ownPart);
    const isUsual = (value: Value): boolean =>
      (isBlank(value) && leaf.shape !== "bool") ||
      (defaults ?? []).some((usual) => !isObject(usual) && satisfies(value, usual));
    return !defaults || stored.every(isUsual) ? [] : [[leaf, defaults[0] ?? null]];
  });
}

/** What to write instead of removing a setting. `undefined` if it is not in force. */
export function adviceOn(
  changes: Changes,
  change: Change,
  attribute: Attribute,
  fault: RemovalFault,
): string | undefined {
  const { path } = attribute;
  const { inForce, instead, unless } = EXCEPTIONS[change.type]?.[path] ?? {};
  if (unless && change.declares(unless)) return undefined;
  // Inside a block, Google may have turned on parts that the config never had.
  const declared = changes.declaredBefore(change);
  const undeclared =
    fault === "unplanned"
      ? trackedPathsOf(change.type).filter((one) => isWithin(one, path) && !declared.includes(one))
      : [];
  const settings = settingsInForce(change, path, fault).filter(
    ([leaf]) => !undeclared.some((one) => isWithin(leaf.path, one)),
  );
  if (inForce ? !inForce(change, changes) : settings.length === 0) return undefined;
  const lines = settings.flatMap(([leaf, value]) =>
    value === null
      ? []
      : [`${isBlock(attribute) ? leaf.path.slice(path.length + 1) : leaf.name} = ${JSON.stringify(value)}`],
  );
  if (instead ?? lines.length === 0)
    return (
      instead ??
      "Keep it, with the value that you want, or clear it in Google Cloud before you remove it here."
    );
  return `To turn it off, write ${isBlock(attribute) ? "the block with " : ""}${lines.join(", ")}.`;
}
