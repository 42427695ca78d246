import { type Change } from "../../core/change";
import { refusal, type Rule } from "../../core/findings";
import { type Path, textAt } from "../../core/value";
import { label } from "../label";
import { CLUSTER, GLOBAL_FORWARDING_RULE, NODE_POOL } from "../types";

interface Trap {
  readonly type: string;
  readonly path: Path;
  readonly applies?: (change: Change) => boolean;
  readonly instead: (old: string) => string;
}

const TRAPS: Trap[] = [
  {
    type: NODE_POOL,
    path: "initial_node_count",
    instead: () => "To resize the pool, remove initial_node_count and set node_count or autoscaling.",
  },
  {
    type: CLUSTER,
    path: "initial_node_count",
    instead: (old) =>
      `Put initial_node_count back to ${old}. To resize, set node_count or autoscaling on a node pool.`,
  },
  {
    type: CLUSTER,
    path: "enable_l4_ilb_subsetting",
    instead: () => "GKE cannot turn subsetting off. Keep enable_l4_ilb_subsetting true.",
  },
  {
    type: CLUSTER,
    path: "enable_fqdn_network_policy",
    instead: () =>
      "The provider cannot turn it off in place. Keep enable_fqdn_network_policy true, and delete the FQDN policies.",
  },
  {
    type: CLUSTER,
    path: "description",
    instead: () => "A cluster's description is fixed. Put it back, and keep notes in resource_labels.",
  },
  {
    type: GLOBAL_FORWARDING_RULE,
    path: "ip_version",
    applies: ({ before, after }) =>
      [before, after].every((side) => (textAt(side, "ip_version") ?? "IPV4") === "IPV4"),
    instead: (old) =>
      `IPV4 is the default, so the rule would be the same. ${old ? "Keep ip_version" : "Leave ip_version out"}, or list it in ignore_changes.`,
  },
];

/** Edits that look harmless and replace the resource. */
export const harmlessEdit: Rule = {
  id: "harmless-edit",
  consentable: true,
  *find(changes) {
    for (const { type, path, applies, instead } of TRAPS) {
      for (const change of changes.ofType(type)) {
        // A pool under a new name is meant to be a new pool.
        if (
          !change.replacedBy.includes(path) ||
          change.replacedBy.includes("name") ||
          applies?.(change) === false
        )
          continue;
        yield refusal(
          change,
          `Changing ${path} would delete ${label(change)} and make a new one.`,
          instead(textAt(change.before, path) ?? ""),
        );
      }
    }
  },
};
