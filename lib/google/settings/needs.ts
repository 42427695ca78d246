/**
 * Settings that Google takes only together with another. Each row is both a limit on the end state and an order: what
 * is needed comes first and goes last. "API" is the field's text in Google's API definition. "Inferred" is from a
 * model's memory of Google's behaviour, with no source opened.
 */

import type { Change } from "../../core/change";
import type { Side } from "../../core/changes";
import { blocksAt, isBlank, type Path, textAt } from "../../core/value";
import { BACKEND_SERVICE, CLUSTER, NODE_POOL, SQL_INSTANCE, SUBNETWORK } from "../types";
import { settingOf, settingText } from "./values";

export interface Condition {
  /** What is held while the other of the pair goes first. */
  readonly path: Path;
  readonly says: string;
  holds(change: Change, side: Side): boolean;
}

export interface Need {
  readonly type: string;
  readonly feature: Condition;
  readonly needs: Condition;
  /** The attribute that names the resource which `needs` is about, if that is another. */
  readonly of?: string;
  /** Google takes the two in no single request. */
  readonly apart?: boolean;
  /** A new resource gets what it needs by itself, or has a default that the config does not show. */
  readonly exceptNew?: boolean;
}

const where = (
  path: Path,
  says: string,
  test: (text: string, change: Change, side: Side) => boolean,
): Condition => ({
  path,
  says,
  holds: (change, side) => test(settingText(change, side, path) ?? "", change, side),
});
const on = (path: Path, says: string): Condition => where(path, says, (text) => text === "true");
const off = (path: Path, says: string): Condition => where(path, says, (text) => text !== "true");
const like = (path: Path, pattern: RegExp, says: string): Condition =>
  where(path, says, (text) => pattern.test(text));
const has = (path: Path, says: string): Condition => ({
  path,
  says,
  holds: (change, side) => settingOf(change, side, path).some((value) => !isBlank(value)),
});
const or = (first: Condition, ...others: Condition[]): Condition => ({
  ...first,
  holds: (change, side) => [first, ...others].some((one) => one.holds(change, side)),
});
const and = (first: Condition, ...others: Condition[]): Condition => ({
  ...first,
  holds: (change, side) => [first, ...others].every((one) => one.holds(change, side)),
});
const all = (type: string, needs: Condition, features: Condition[], more: Partial<Need> = {}): Need[] =>
  features.map((feature) => ({ type, feature, needs, ...more }));

const AUTOPILOT = on("enable_autopilot", "Autopilot");
const IDENTITY = or(has("workload_identity_config.workload_pool", "Workload Identity"), AUTOPILOT);
const CHANNEL = like("release_channel.channel", /^(?!UNSPECIFIED$)./, "a release channel");
const DATAPLANE = or(like("datapath_provider", /^ADVANCED/, "Dataplane V2"), AUTOPILOT);
const POLICY = on("network_policy.enabled", "the network policy");
const ADD_ON = "addons_config.network_policy_config";

const GKE: Need[] = [
  {
    // terraform-provider-google#860, terraform-google-kubernetes-engine#765.
    type: CLUSTER,
    feature: POLICY,
    needs: { ...off(`${ADD_ON}.disabled`, "the network policy add-on"), path: ADD_ON },
    exceptNew: true,
  },
  ...all(CLUSTER, IDENTITY, [
    // API. Inferred for the other three.
    on("mesh_certificates.enable_certificates", "mesh certificates"),
    on("addons_config.config_connector_config.enabled", "Config Connector"),
    on("addons_config.gcs_fuse_csi_driver_config.enabled", "the Cloud Storage FUSE driver"),
    on("secret_manager_config.enabled", "the Secret Manager add-on"),
  ]),
  // Inferred.
  ...all(CLUSTER, DATAPLANE, [
    on("enable_fqdn_network_policy", "FQDN network policies"),
    on("enable_cilium_clusterwide_network_policy", "cluster-wide Cilium policies"),
    on("enable_multi_networking", "multi-networking"),
  ]),
  // Inferred.
  ...all(CLUSTER, like("datapath_provider", /^(?!ADVANCED)/, "the legacy dataplane"), [POLICY]),
  // Inferred.
  ...all(CLUSTER, off("addons_config.http_load_balancing.disabled", "the HTTP load balancing add-on"), [
    like("gateway_api_config.channel", /STANDARD|EXPERIMENTAL/, "the Gateway API"),
    like("addons_config.cloudrun_config.disabled", /false/, "the Cloud Run add-on"),
  ]),
  {
    // terraform-provider-google#10198.
    type: CLUSTER,
    feature: and(
      on("private_cluster_config.enable_private_endpoint", "a private endpoint"),
      like("control_plane_endpoints_config.ip_endpoints_config.enabled", /^(?!false)/, ""),
    ),
    needs: {
      ...has("master_authorized_networks_config", "master_authorized_networks_config"),
      holds: (cluster, side) => settingOf(cluster, side, "master_authorized_networks_config").length > 0,
    },
  },
  // The provider's documentation of workload_metadata_config.
  ...all(
    NODE_POOL,
    IDENTITY,
    [like("node_config.workload_metadata_config.mode", /^GKE_METADATA/, "the GKE metadata server")],
    { of: "cluster" },
  ),
  // terraform-google-kubernetes-engine#682. It says the same of auto_repair, as older copies of
  // kubernetes-engine/docs/how-to/node-auto-repair do, but newer copies let any Standard pool turn that off.
  ...all(
    NODE_POOL,
    { ...CHANNEL, says: "no release channel", holds: (cluster, side) => !CHANNEL.holds(cluster, side) },
    [like("management.auto_upgrade", /false/, "auto_upgrade = false")],
    { of: "cluster" },
  ),
];

const [IP, BACKUP] = ["settings.ip_configuration", "settings.backup_configuration"];
const PLUS = like("settings.edition", /^(ENTERPRISE_PLUS)?$/, "the Enterprise Plus edition");
const PRIMARY: Condition = {
  path: "master_instance_name",
  says: "an instance that is no replica",
  holds: (instance, side) =>
    settingText(instance, side, "instance_type") === "CLOUD_SQL_INSTANCE" ||
    !textAt(instance[side], "master_instance_name"),
};
const MYSQL = like("database_version", /^MYSQL/, "MySQL");
const BINARY_LOG = on(`${BACKUP}.binary_log_enabled`, "the binary log");
const PSC = on(`${IP}.psc_config.psc_enabled`, "Private Service Connect");
const PRIVATE_IP = has(`${IP}.private_network`, "a private network");

const SQL: Need[] = [
  ...all(SQL_INSTANCE, PLUS, [
    // magic-modules#15107.
    on("settings.connection_pool_config.connection_pooling_enabled", "connection pooling"),
    // API.
    has("replication_cluster.failover_dr_replica_name", "a disaster recovery replica"),
    // langfuse-terraform-gcp#34.
    where(
      `${BACKUP}.transaction_log_retention_days`,
      "more than 7 days of transaction logs",
      (days) => Number(days) > 7,
    ),
  ]),
  // These go in the edition's own request. langfuse-terraform-gcp#34 for perf-optimized tiers, and the rest is inferred.
  ...all(SQL_INSTANCE, { ...PLUS, path: "settings.tier" }, [
    like("settings.tier", /^db-(perf|memory)-optimized/, "this tier"),
    on("settings.data_cache_config.data_cache_enabled", "the data cache"),
  ]),
  // magic-modules#18014. Inferred for n1.
  ...all(
    SQL_INSTANCE,
    like("settings.tier", /^(?!db-(custom-\d|f1|g1|n1))/, "a tier such as db-perf-optimized-N-2"),
    [{ ...like("settings.edition", /PLUS/, "the Enterprise Plus edition"), path: "settings.tier" }],
  ),
  // terraform-provider-google#12148.
  ...all(SQL_INSTANCE, on(`${BACKUP}.enabled`, "backups"), [
    and(BINARY_LOG, PRIMARY),
    and(on(`${BACKUP}.point_in_time_recovery_enabled`, "point-in-time recovery"), PRIMARY),
  ]),
  // API.
  ...all(SQL_INSTANCE, MYSQL, [BINARY_LOG]),
  // terraform-google-sql-db#562.
  ...all(SQL_INSTANCE, BINARY_LOG, [
    and(like("settings.availability_type", /REGIONAL/, "high availability on MySQL"), MYSQL, PRIMARY),
  ]),
  // terraform-google-sql-db#742.
  ...all(SQL_INSTANCE, PSC, [has(`${IP}.psc_config.psc_auto_connections`, "automatic connections")], {
    apart: true,
  }),
  // The provider's documentation of private_network. Inferred for Private Service Connect.
  ...all(SQL_INSTANCE, or({ ...PRIVATE_IP, says: "a private network or Private Service Connect" }, PSC), [
    like(`${IP}.ipv4_enabled`, /false/, "ipv4_enabled = false"),
  ]),
  // API.
  ...all(SQL_INSTANCE, like(`${IP}.server_ca_mode`, /CAS_CA$/, "a server_ca_mode that ends in CAS_CA"), [
    like(`${IP}.server_certificate_rotation_mode`, /^AUTOMATIC/, "automatic certificate rotation"),
  ]),
];

const SSL_POLICIES = ["google_compute_ssl_policy", "google_compute_region_ssl_policy"];
const SERVICES = [BACKEND_SERVICE, "google_compute_region_backend_service"];

const COMPUTE: Need[] = [
  // API, for both.
  ...SSL_POLICIES.flatMap((type) => [
    ...all(type, like("profile", /RESTRICTED/, "the profile RESTRICTED"), [
      like("min_tls_version", /1_3/, "TLS 1.3"),
    ]),
    ...all(type, like("min_tls_version", /1_2/, "TLS_1_2"), [like("profile", /^FIPS/, "the FIPS profile")]),
  ]),
  ...SERVICES.flatMap((type) => [
    // Inferred.
    ...all(type, off("iap.enabled", "IAP to be off"), [on("enable_cdn", "Cloud CDN")]),
    // API.
    ...all(type, like("protocol", /^(SSL|HTTPS|HTTP2)$/, "the protocol SSL, HTTPS or HTTP2"), [
      has("tls_settings", "tls_settings"),
    ]),
  ]),
  {
    // terraform-google-lb-internal#146. Since provider 6 a backend's default mode is UTILIZATION.
    type: "google_compute_region_backend_service",
    feature: {
      path: "backend",
      says: "a balancing_mode other than CONNECTION",
      holds: (service, side) =>
        blocksAt(service[side], "backend").some(
          ({ balancing_mode: mode = "UTILIZATION" }) => mode === "UTILIZATION" || mode === "RATE",
        ),
    },
    needs: like("load_balancing_scheme", /_MANAGED$/, "a managed scheme"),
    exceptNew: true,
  },
  // Inferred.
  ...all(SUBNETWORK, has("ipv6_access_type", "an ipv6_access_type"), [like("stack_type", /IPV6/, "IPv6")]),
  // Inferred.
  ...all(
    SUBNETWORK,
    on("enable_ula_internal_ipv6", "enable_ula_internal_ipv6"),
    [
      and(
        like("ipv6_access_type", /INTERNAL/, "internal IPv6"),
        like("stack_type", /IPV6/, ""),
        like("ip_collection", /^$/, ""),
      ),
    ],
    { of: "network" },
  ),
  // API.
  ...all(
    "google_compute_router_nat",
    off("enable_endpoint_independent_mapping", "enable_endpoint_independent_mapping = false"),
    [on("enable_dynamic_port_allocation", "dynamic port allocation")],
  ),
];

export const NEEDS: readonly Need[] = [...GKE, ...SQL, ...COMPUTE];
