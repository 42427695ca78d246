import { type Change, goes } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Invariant, refusal } from "../../core/findings";
import { isOn, textAt } from "../../core/value";
import { listed } from "../../core/words";
import { DATA_TYPES } from "../catalog/roles";
import { label, replacementCause } from "../label";
import { CLUSTER, SQL_INSTANCE } from "../types";

/** The attributes in which one resource names the one that it is part of. */
export const PARENTS = ["cluster", "instance", "dataset_id"];

/** Nothing that holds data is destroyed. */
export const dataInvariant: Invariant = {
  id: "data-loss",
  consentable: true,
  *check(apply, edit) {
    for (const change of apply.ofType(...DATA_TYPES).filter(goes)) {
      if (!holdsData(change) || goesWithParent(edit, change)) continue;
      yield refusal(
        change,
        `${replacementCause(change)} would delete ${label(change)}, with ${contentsOf(change)}.`,
        safeWay(change),
      );
    }
  },
};

export function holdsData({ type, before, action }: Change): boolean {
  // The provider then only drops it from the state.
  if (action === "delete" && textAt(before, "deletion_policy") === "ABANDON") return false;
  // A read replica has no data of its own. If its owner has had Google protect it, that is for them to take back.
  const isReplica = type === SQL_INSTANCE && textAt(before, "master_instance_name") !== undefined;
  return !isReplica || isOn(before, "settings.deletion_protection_enabled");
}

/** One consent covers an instance and its databases. */
function goesWithParent(edit: Changes, change: Change): boolean {
  const parents = PARENTS.flatMap((attribute) => edit.targets(change, "before", attribute));
  return parents.some((parent) => goes(parent) && DATA_TYPES.includes(parent.type) && holdsData(parent));
}

export function contentsOf({ type }: Change): string {
  if (type === CLUSTER) return "its node pools and workloads";
  return type === SQL_INSTANCE ? "its databases and users" : "all its data";
}

function safeWay({ action, type, replacedBy }: Change): string {
  if (action === "delete")
    return "If it was only renamed, call moveFromId with its old address. If it is meant to go, consent.";
  if (replacedBy.some((path) => /range_name$|ipv4_cidr/.test(path)) && type === CLUSTER) {
    return "A cluster's own pod and service ranges are fixed. Keep them, and add a range to ip_allocation_policy.additional_pod_ranges_config, with a new node pool on it.";
  }
  const undo = replacedBy.length > 0 ? `Put ${listed(replacedBy)} back` : "Run terraform untaint on it";
  return `${undo}, or add a second one and move the ${type === CLUSTER ? "workloads" : "data"} before you delete this one.`;
}
