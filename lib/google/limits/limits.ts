import type { Attributes } from "../../core/value";
import { globalProxyLimits, regionalProxyLimits } from "../certificates/proxy-limits";
import { gkeClusterLimits } from "../gke/cluster-limits";
import {
  globalForwardingRuleLimits,
  regionalForwardingRuleLimits,
} from "../load-balancing/forwarding-rule-limits";
import { subnetworkLimits } from "../network/subnetwork-limits";
import { sqlInstanceLimits } from "../sql/instance-limits";
import type { Limits, Spelling } from "./values";

const LIMITS = new Map<string, Limits>([
  ["google_compute_target_https_proxy", globalProxyLimits],
  ["google_compute_region_target_https_proxy", regionalProxyLimits],
  ["google_compute_subnetwork", subnetworkLimits],
  ["google_compute_forwarding_rule", regionalForwardingRuleLimits],
  ["google_compute_global_forwarding_rule", globalForwardingRuleLimits],
  ["google_container_cluster", gkeClusterLimits],
  ["google_sql_database_instance", sqlInstanceLimits],
]);

/**
 * What Google would reject in a resource, whatever its state. Unknown values are never judged, and other
 * resource types have no problems.
 */
export function problemsOf(type: string, attributes: Attributes, spell: Spelling = (name) => name): string[] {
  return LIMITS.get(type)?.(attributes, spell) ?? [];
}

export const LIMITED_TYPES = [...LIMITS.keys()];
