/** The Terraform types that rules speak of. */

export const NETWORK = "google_compute_network";
export const SUBNETWORK = "google_compute_subnetwork";
export const CLUSTER = "google_container_cluster";
export const NODE_POOL = "google_container_node_pool";
export const SQL_INSTANCE = "google_sql_database_instance";
export const GLOBAL_FORWARDING_RULE = "google_compute_global_forwarding_rule";
export const REGIONAL_FORWARDING_RULE = "google_compute_forwarding_rule";
export const FORWARDING_RULES = [REGIONAL_FORWARDING_RULE, GLOBAL_FORWARDING_RULE];
export const ADDRESSES = ["google_compute_address", "google_compute_global_address"];
export const GLOBAL_PROXY = "google_compute_target_https_proxy";
export const PROXIES = [GLOBAL_PROXY, "google_compute_region_target_https_proxy"];
export const SSL_PROXY = "google_compute_target_ssl_proxy";
export const BACKEND_SERVICE = "google_compute_backend_service";
export const CLASSIC_MANAGED = "google_compute_managed_ssl_certificate";
export const MANAGER_CERTIFICATE = "google_certificate_manager_certificate";
export const CERTIFICATES = [
  CLASSIC_MANAGED,
  MANAGER_CERTIFICATE,
  "google_compute_ssl_certificate",
  "google_compute_region_ssl_certificate",
];
export const MAP_ENTRY = "google_certificate_manager_certificate_map_entry";
export const DNS_AUTHORIZATION = "google_certificate_manager_dns_authorization";
