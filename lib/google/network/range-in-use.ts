import { stays } from "../../core/change";
import { refusal, type Rule } from "../../core/findings";
import { label } from "../label";
import { CLUSTER } from "../types";
import { usesOf } from "./range-uses";
import { labelRanges, rangeEdits } from "./ranges";

/** Google neither removes nor changes a range that something runs in. */
export const rangeInUse: Rule = {
  id: "range-in-use",
  consentable: false,
  *find(changes) {
    for (const { subnet, removed } of rangeEdits(changes).filter((edit) => edit.removed.length > 0)) {
      for (const { user, path, name } of usesOf(changes, subnet, "after")) {
        const range = removed.find((one) => one.name === name);
        if (!range || !stays(user)) continue;
        const isOwnRange = user.type === CLUSTER && path.endsWith("_secondary_range_name");
        yield refusal(
          subnet,
          `${label(user)} runs in ${labelRanges([range])} of ${label(subnet)}, so Google would refuse to remove or change it.`,
          isOwnRange
            ? "A cluster's own pod and service ranges are fixed. Keep this range, add another, and list that in the cluster's ip_allocation_policy.additional_pod_ranges_config."
            : `Add a range with a new name, and point ${path} of ${user.address} at it in the same edit.`,
        );
      }
    }
  },
};
