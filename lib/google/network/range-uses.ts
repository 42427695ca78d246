import { type Change, stays } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { isObject, type Path, type Value, valuesAt } from "../../core/value";
import { CLUSTER, NODE_POOL, SUBNETWORK } from "../types";
import { ADDITIONAL_RANGES, subnetsOf } from "./ranges";

/** A resource that names a secondary range. */
export interface RangeUse {
  readonly user: Change;
  readonly path: Path;
  readonly name: string;
}

interface RangeName {
  readonly path: Path;
  readonly name: string;
  /** What the nested block that it stands in names, where that is not the resource's own. */
  readonly subnetwork?: Value;
}

/** Every range name in a set of attributes. */
export function rangeNamesIn(value: Value | undefined, path: Path = "", subnetwork?: Value): RangeName[] {
  if (Array.isArray(value)) return value.flatMap((item) => rangeNamesIn(item, path, subnetwork));
  if (!isObject(value))
    return typeof value === "string" && value && /(range_names?|pod_range)$/.test(path)
      ? [{ path, name: value, subnetwork }]
      : [];
  const own = path === "" ? undefined : (valuesAt(value, "subnetwork")[0] ?? subnetwork);
  return Object.entries(value).flatMap(([name, item]) =>
    rangeNamesIn(item, path ? `${path}.${name}` : name, own),
  );
}

/** The names of the ranges that a config's resources, by type, declare and run on. */
export function rangesIn(
  resources: Record<string, Value | undefined>,
): Record<"declared" | "used", Set<string>> {
  const namesIn = (...types: string[]): Set<string> =>
    new Set(types.flatMap((type) => rangeNamesIn(resources[type]).map(({ name }) => name)));
  return { declared: namesIn(SUBNETWORK), used: namesIn(CLUSTER, NODE_POOL) };
}

export function usesOf(changes: Changes, subnet: Change, side: Side): RangeUse[] {
  return changes.fact(bothSides)[side].get(subnet) ?? [];
}

function bothSides(changes: Changes): Record<Side, Map<Change, RangeUse[]>> {
  return { before: findUses(changes, "before"), after: findUses(changes, "after") };
}

function findUses(changes: Changes, side: Side): Map<Change, RangeUse[]> {
  const bySubnet = new Map<Change, RangeUse[]>();
  for (const user of changes.all.filter(({ type }) => type !== SUBNETWORK)) {
    // The provider keeps a cluster's and a pool's own ranges when the config leaves them out.
    const kept = ({ path }: { path: Path }): boolean =>
      [CLUSTER, NODE_POOL].includes(user.type) &&
      !user.declares(path.startsWith(ADDITIONAL_RANGES) ? "ip_allocation_policy" : path);
    const carried = side === "after" && stays(user) ? rangeNamesIn(user.before).filter(kept) : [];
    // A cluster's state also mirrors its pools.
    const named = [...rangeNamesIn(user[side]), ...carried].filter(
      ({ path }) => !path.startsWith("node_pool.") || user.declares("node_pool"),
    );
    const usual = named.length > 0 ? subnetsOf(changes, user, side) : [];
    for (const { path, name, subnetwork } of named) {
      for (const subnet of subnetwork ? changes.named(subnetwork, "subnetwork", user, side) : usual)
        bySubnet.set(subnet, [...(bySubnet.get(subnet) ?? []), { user, path, name }]);
    }
  }
  return bySubnet;
}
