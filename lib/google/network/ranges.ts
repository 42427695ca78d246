/** A subnetwork's secondary ranges. */

import { type Change, stays } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { type Attributes, blocksAt, isOn, textAt, Unknown, type Value, valuesAt } from "../../core/value";
import { listed } from "../../core/words";
import { CLUSTER, NODE_POOL, SUBNETWORK } from "../types";

export const RANGES = "secondary_ip_range";
export const SEND_EMPTY = "send_secondary_ip_range_if_empty";
export const ADDITIONAL_RANGES = "ip_allocation_policy.additional_pod_ranges_config";
export const POD_RANGE_NAMES = `${ADDITIONAL_RANGES}.pod_range_names`;

export interface Range {
  readonly name: string;
  readonly cidr?: string;
  /** As a config writes it. */
  readonly block: Attributes;
}

/** What becomes of the secondary ranges of a subnetwork that stays. */
export interface RangeEdit {
  readonly subnet: Change;
  readonly stored: Range[];
  readonly wanted: Range[];
  /** Those that GKE made and the config does not list. They are in neither of the lists above. */
  readonly foreign: Range[];
  readonly added: Range[];
  readonly removed: Range[];
}

const GKE_NAME = /^gke-.+-(pods|services)-[0-9a-f]{8}$/;

export function secondaryRangesIn(value: Value | undefined): Range[] {
  return blocksAt(value, RANGES).map((block) => {
    const reserved = valuesAt(block, "reserved_internal_range")[0];
    // Before 7.37 the provider fills a CIDR that is left out from whichever range had that place in the list.
    const source = {
      ...(valuesAt(block, "ip_cidr_range").length > 0 && { ip_cidr_range: block.ip_cidr_range }),
      ...(reserved && { reserved_internal_range: reserved }),
    };
    const [name = "(known after apply)", cidr] = [
      textAt(block, "range_name"),
      textAt(block, "ip_cidr_range"),
    ];
    return { name, cidr, block: { range_name: block.range_name, ...source } };
  });
}

export function labelRanges(ranges: Range[]): string {
  const names = listed(ranges.map(({ name, cidr }) => (cidr ? `"${name}" (${cidr})` : `"${name}"`)));
  return `${ranges.length > 1 ? "ranges" : "range"} ${names}`;
}

/** Whether the config says which ranges there are. If it has none, the provider leaves what it finds. */
export function ownsRanges(changes: Changes, subnet: Change): boolean {
  const didBefore = changes.declaredBefore(subnet).includes(RANGES);
  return subnet.declares(RANGES) || isOn(subnet.after, SEND_EMPTY) || didBefore;
}

export function rangeEdits(changes: Changes): RangeEdit[] {
  return changes.fact(findEdits);
}

function findEdits(changes: Changes): RangeEdit[] {
  const made = rangesMadeByGke(changes);
  const subnets = changes.ofType(SUBNETWORK).filter(stays);
  return subnets.map((subnet) => rangeEdit(changes, subnet, made.get(subnet) ?? []));
}

function rangeEdit(changes: Changes, subnet: Change, made: Range[]): RangeEdit {
  const live = secondaryRangesIn(subnet.before);
  const byName = new Map([...made, ...live].map((range) => [range.name, range]));
  const isForeign = ({ name }: Range): boolean =>
    GKE_NAME.test(name) || made.some((range) => range.name === name);
  const declared = declaredRanges(changes, subnet) ?? live.filter((range) => !isForeign(range));
  const names = new Set(declared.map(({ name }) => name));
  const foreign = [...byName.values()].filter((range) => isForeign(range) && !names.has(range.name));
  const stored = [...byName.values()].filter((range) => !foreign.includes(range));
  // A range from a reserved internal range has no CIDR in the config.
  const wanted = declared.map((range) => {
    const old = byName.get(range.name);
    const same =
      range.cidr === old?.cidr ||
      (range.cidr === undefined && !(range.block.ip_cidr_range instanceof Unknown));
    return old && same ? old : range;
  });
  const [had, kept] = [new Set(stored), new Set(wanted)];
  const [added, removed] = [
    wanted.filter((range) => !had.has(range)),
    stored.filter((range) => !kept.has(range)),
  ];
  return { subnet, stored, wanted, foreign, added, removed };
}

function declaredRanges(changes: Changes, subnet: Change): Range[] | undefined {
  const unknown =
    subnet.unseen.some((path) => path.startsWith(RANGES)) || subnet.after?.[RANGES] instanceof Unknown;
  if (unknown || !ownsRanges(changes, subnet)) return undefined;
  const written = subnet.written(RANGES);
  return !subnet.declares(RANGES) || (Array.isArray(written) && written.length === 0)
    ? []
    : secondaryRangesIn(subnet.after);
}

/** Where a cluster or a pool has the name and the CIDR of a range that GKE may make for it. */
const MADE_AT = [
  ["ip_allocation_policy.cluster_secondary_range_name", "ip_allocation_policy.cluster_ipv4_cidr_block"],
  ["ip_allocation_policy.services_secondary_range_name", "ip_allocation_policy.services_ipv4_cidr_block"],
  ["network_config.pod_range", "network_config.pod_ipv4_cidr_block"],
];

/** The ranges that GKE has made for a cluster or a pool, or that a new one asks it to make. */
export function rangesMadeFor(user: Change, side: Side): Range[] {
  return MADE_AT.flatMap((paths) => {
    const [name = "", cidr] = paths.map((path) => textAt(user[side], path));
    const isMade =
      isOn(user[side], "network_config.create_pod_range") || (name ? GKE_NAME.test(name) : side === "after");
    return cidr && isMade ? [{ name, cidr, block: { range_name: name, ip_cidr_range: cidr } }] : [];
  });
}

/** The subnetwork's own state lacks these until its next refresh. */
function rangesMadeByGke(changes: Changes): Map<Change, Range[]> {
  const made = new Map<Change, Range[]>();
  for (const user of changes.ofType(CLUSTER, NODE_POOL)) {
    const ranges = rangesMadeFor(user, "before");
    for (const subnet of ranges.length > 0 ? subnetsOf(changes, user, "before") : [])
      made.set(subnet, [...(made.get(subnet) ?? []), ...ranges]);
  }
  return made;
}

export function subnetsOf(changes: Changes, user: Change, side: Side): Change[] {
  const owners = user.type === NODE_POOL ? changes.targets(user, side, "cluster") : [user];
  const named = owners.flatMap((owner) => [
    ...changes.links(owner, side),
    ...(stays(owner) ? changes.links(owner, "before") : []),
  ]);
  return [...new Set(named.map(({ to }) => to))].filter(({ type }) => type === SUBNETWORK);
}
