import type { Change } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Findings, refusal, type Rule } from "../../core/findings";
import { isOn, type Path, textAt, textsAt, type Value } from "../../core/value";
import { attributesOf, CATALOG_TYPES, isBlock, topAttributesOf } from "../catalog/catalog";
import { FIRST_VERSION, LAST_VERSION } from "../catalog/history";
import { replacingPaths } from "../catalog/replacement";
import { DEFAULT_POOL, REMOVE_DEFAULT } from "../gke/pools";
import { label } from "../label";
import { replications } from "../sql/replications";
import { BACKEND_SERVICE, CLUSTER, REGIONAL_FORWARDING_RULE, SQL_INSTANCE, SUBNETWORK } from "../types";
import { engineOf, isOlder } from "../versions";
import { isEdited, isKnownNow, providerOf, settingText } from "./values";

interface Rejection {
  readonly type: string;
  readonly path: Path;
  /** An attribute that is unset is the empty text. */
  readonly rejects: (old: string, wanted: string, change: Change, changes: Changes) => boolean;
  readonly instead: string;
}

const PURPOSES = ["PEER_MIGRATION PRIVATE", "INTERNAL_HTTPS_LOAD_BALANCER REGIONAL_MANAGED_PROXY"];
const ordinary = (purpose: string): string => purpose.replace(/^(PRIVATE_RFC_1918)?$/, "PRIVATE");
const SECOND_SUBNET = "Add a second subnetwork with that setting, move its users over, then delete this one.";
const SECOND_PROXY_SUBNET = "Add a second one with the role BACKUP, make that ACTIVE, then delete this one.";
const isProxyOnly = (subnet: Value | undefined): boolean =>
  /_MANAGED_PROXY$|^INTERNAL_HTTPS/.test(textAt(subnet, "purpose") ?? "");
const NETWORK = "settings.ip_configuration.private_network";
const SIDES = ["before", "after"] as const;
const RENAME = "Change its name too, so that it is made anew.";
const onceSet = (old: string, wanted: string): boolean => old !== "" && wanted !== "";

function lacksDefaultPool(cluster: Value | undefined): boolean {
  const pools = textsAt(cluster, "node_pool.name");
  return !pools.includes(DEFAULT_POOL) && (pools.length > 0 || isOn(cluster, REMOVE_DEFAULT));
}

/** Where no source is named, it is the field's text in Google's API definition. */
const REJECTIONS: Rejection[] = [
  {
    // terraform-provider-google#6481 and #19937.
    type: SUBNETWORK,
    path: "purpose",
    rejects: (old, wanted) =>
      ordinary(old) !== ordinary(wanted) && !PURPOSES.includes(`${old} ${ordinary(wanted)}`),
    instead: SECOND_SUBNET,
  },
  { type: SUBNETWORK, path: "ipv6_access_type", rejects: onceSet, instead: SECOND_SUBNET },
  {
    // load-balancing/docs/proxy-only-subnets.
    type: SUBNETWORK,
    path: "ip_cidr_range",
    rejects: (_old, _wanted, { before }) => isProxyOnly(before),
    instead: `A proxy-only subnetwork cannot grow. ${SECOND_PROXY_SUBNET}`,
  },
  {
    // terraform-provider-google#20414.
    type: SUBNETWORK,
    path: "stack_type",
    rejects: (old, wanted, { before }) => onceSet(old, wanted) && isProxyOnly(before),
    instead: SECOND_PROXY_SUBNET,
  },
  {
    // terraform-provider-google#8445.
    type: SQL_INSTANCE,
    path: "settings.activation_policy",
    rejects: (_old, wanted) => wanted === "ON_DEMAND",
    instead: "An instance either runs or is stopped. Write ALWAYS or NEVER.",
  },
  {
    // terraform-google-sql-db#256, whose tier has non-breaking hyphens.
    type: SQL_INSTANCE,
    path: "settings.tier",
    rejects: (_old, wanted) => /[^!-~]/.test(wanted),
    instead:
      "The name has a space, or a character that only looks like ASCII. Type it again, with plain hyphens.",
  },
  {
    // magic-modules#5664.
    type: SQL_INSTANCE,
    path: "settings.ip_configuration.allocated_ip_range",
    rejects: (_old, wanted, instance) =>
      wanted !== "" && isKnownNow(instance, NETWORK) && !isEdited(instance, NETWORK),
    instead:
      "An instance keeps its range for as long as it keeps its network. Put it back, or add a second instance and move the data.",
  },
  {
    type: BACKEND_SERVICE,
    path: "load_balancing_scheme",
    rejects: (old, wanted) =>
      onceSet(old, wanted) && ![old, wanted].every((one) => one.startsWith("EXTERNAL")),
    instead: `A backend service is for one kind of load balancer. ${RENAME}`,
  },
  {
    // sql/docs/postgres/upgrade-major-db-version-inplace. Inferred for another engine.
    type: SQL_INSTANCE,
    path: "database_version",
    rejects: (old, wanted) => engineOf(old) !== engineOf(wanted) || isOlder(wanted, old),
    instead:
      "An instance only moves to a newer version of its engine. Add a second instance and move the data.",
  },
  {
    // sql/docs/mysql/replication.
    type: SQL_INSTANCE,
    path: "settings.backup_configuration.binary_log_enabled",
    rejects: (old, _wanted, instance, changes) =>
      old === "true" &&
      replications(changes).some(
        ({ primary, replicas }) => primary === instance && replicas.some(({ after }) => after),
      ),
    instead: "Its replicas read the binary log. Delete them in the same edit, or keep the log.",
  },
  {
    // terraform-google-kubernetes-engine#1919.
    type: CLUSTER,
    path: "private_cluster_config.enable_private_endpoint",
    rejects: (_old, _wanted, { before }) =>
      textAt(before, "private_cluster_config.peering_name") !== undefined,
    instead:
      "It is fixed on a cluster that reaches its control plane by VPC peering. Restrict master_authorized_networks_config instead.",
  },
  {
    // terraform-provider-google#397. The provider fails by itself, after it has sent the cluster's earlier requests.
    type: CLUSTER,
    path: "node_version",
    rejects: (_old, wanted, { before }) => wanted !== "" && lacksDefaultPool(before),
    instead: `It is only for the pool named ${DEFAULT_POOL}, and the cluster has none. Remove node_version, and set version on each node pool.`,
  },
  // terraform-google-kubernetes-engine#565. Inferred for logging.
  ...["monitoring_service", "logging_service"].map((path): Rejection => ({
    type: CLUSTER,
    path,
    rejects: (_old, wanted) => wanted.endsWith(".googleapis.com"),
    instead: "GKE no longer has the legacy service. Add /kubernetes to its name.",
  })),
  {
    // Inferred from terraform-provider-google#13285, and from Cloud DNS keeping one zone for each scope.
    type: CLUSTER,
    path: "dns_config.cluster_dns_scope",
    rejects: (old, wanted) => [old, wanted].every((scope) => /^(CLUSTER|VPC)_SCOPE$/.test(scope)),
    instead:
      "A cluster keeps the scope that Cloud DNS was turned on with. For names in the whole VPC, set additive_vpc_scope_dns_domain.",
  },
  {
    // Inferred: the provider starts an instance in a request of its own before it sends any other setting.
    type: SQL_INSTANCE,
    path: "settings",
    rejects: (_old, _wanted, instance) =>
      SIDES.every((side) => settingText(instance, side, "settings.activation_policy") === "NEVER"),
    instead:
      'The instance is stopped. Set activation_policy = "ALWAYS" in the same edit, and stop it again in the next.',
  },
  {
    type: CLUSTER,
    path: "fleet.project",
    rejects: (old, wanted) => onceSet(old, wanted) && !/^\d+$/.test(old) && !/^\d+$/.test(wanted),
    instead: "Deploy the cluster with no fleet first, and then with the new one.",
  },
];

/** Edits that Terraform plans as an update, and that Google then rejects half way through the apply, or never gets. */
export const rejectedInPlace: Rule = {
  id: "rejected-in-place",
  consentable: true,
  *find(changes) {
    for (const change of changes.ofType(...CATALOG_TYPES).filter(({ action }) => action === "update")) {
      for (const { path, rejects, instead } of REJECTIONS.filter(({ type }) => type === change.type)) {
        if (!isEdited(change, path) || !isKnownNow(change, path)) continue;
        const [old = "", wanted = ""] = [
          settingText(change, "before", path),
          settingText(change, "after", path),
        ];
        if (!rejects(old, wanted, change, changes)) continue;
        const values = old || wanted ? ` from ${old || "nothing"} to ${wanted || "nothing"}` : "";
        yield refusal(change, `Google would reject changing ${path} of ${label(change)}${values}.`, instead);
      }
      yield* replacedLater(change);
      yield* neverSent(changes, change);
      if (change.type === CLUSTER) yield* withoutDefaultPool(change);
    }
  },
};

/** A later provider replaces the resource for it, because Google never changed it in place. */
function* replacedLater(change: Change): Findings {
  const { type, before = {}, after = {} } = change;
  const [then = [], now = []] = [FIRST_VERSION, LAST_VERSION].map((version) =>
    replacingPaths(type, before, after, version),
  );
  for (const path of now.filter((one) => !then.includes(one) && attributesOf(type, FIRST_VERSION).has(one))) {
    if (attributesOf(type, FIRST_VERSION).get(path)?.output || !isKnownNow(change, path)) continue;
    const instead =
      type === REGIONAL_FORWARDING_RULE
        ? "It is fixed on such a rule. Change the rule's description too: the rule is then replaced, and keeps its IP."
        : `It is fixed, and later providers replace the resource for it. ${RENAME}`;
    yield refusal(change, `Google would reject changing ${path} of ${label(change)}.`, instead);
  }
}

/** The census saw the provider plan these, and send no request. */
function* neverSent(changes: Changes, change: Change): Findings {
  for (const attribute of attributesOf(change.type, providerOf(changes, change)).values()) {
    const { path, unsent, shape } = attribute;
    // A cluster's state mirrors pools that its config does not have.
    if (unsent.length === 0 || isBlock(attribute) || /^(delete_|send_|remove_|node_pool\.)/.test(path))
      continue;
    if (change.type === CLUSTER && path.startsWith("node_config.")) continue;
    if (attributesOf(change.type).has(`delete_${path}`)) continue;
    const wanted = textAt(change.after, path);
    const way = shape === "bool" && wanted === "false" ? "down" : "up";
    if (wanted === undefined || !unsent.includes(way) || !isEdited(change, path)) continue;
    yield refusal(
      change,
      `Changing ${path} of ${label(change)} would do nothing: the provider plans it each time, and never sends it to Google.`,
      `Put it back. Or: ${RENAME}`,
    );
  }
}

/** The provider sends a cluster's node_config to the pool named default-pool (terraform-provider-google#24069). */
function* withoutDefaultPool(cluster: Change): Findings {
  const { before } = cluster;
  if (!isOn(before, REMOVE_DEFAULT) || textsAt(before, "node_pool.name").includes(DEFAULT_POOL)) return;
  const settings = topAttributesOf(CLUSTER).find(({ name }) => name === "node_config")?.children ?? [];
  // Until it is refreshed, the state of a new cluster has no node_config to compare with.
  const edited = textAt(before, "node_config.machine_type")
    ? settings.filter(({ path }) => cluster.declares(path) && isEdited(cluster, path))
    : [];
  if (edited.length === 0) return;
  yield refusal(
    cluster,
    `The provider would send ${edited.map(({ path }) => path).join(", ")} of ${label(cluster)} to its default pool, which has been removed.`,
    "Make the change on the node pools only, and list node_config in the cluster's ignore_changes.",
  );
}
