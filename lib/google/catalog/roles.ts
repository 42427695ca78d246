/** What the provider cannot tell of a type: whether it holds data, and whether a copy can do its job. */

const types = (prefix: string, names: string): string[] =>
  names.split(/\s+/).map((name) => `google_${prefix}${name}`);

/**
 * Deleting one of these destroys something that no config can bring back. They are in the digest that names a `done`,
 * so a stack with a type that is added here needs one deploy that reads its state.
 */
export const DATA_TYPES: string[] = [
  ...types("container_", "cluster"),
  ...types("sql_", "database_instance database"),
  ...types("compute_", "disk region_disk snapshot"),
  ...types("storage_", "bucket"),
  ...types("bigquery_", "dataset table"),
  ...types("bigtable_", "instance table"),
  ...types("spanner_", "instance database"),
  ...types("alloydb_", "cluster backup"),
  ...types("firestore_", "database"),
  ...types("filestore_", "instance backup snapshot"),
  ...types("netapp_", "volume backup volume_snapshot"),
  ...types("redis_", "instance cluster"),
  ...types("secret_manager_", "secret regional_secret"),
  ...types("kms_", "crypto_key crypto_key_version"),
  ...types("privateca_", "certificate_authority"),
  ...types("pubsub_", "subscription"),
  ...types("managed_kafka_", "cluster topic"),
  ...types("healthcare_", "dataset dicom_store fhir_store hl7_v2_store consent_store"),
  ...types("secure_source_manager_", "instance repository"),
  ...types("", "memorystore_instance lustre_instance parallelstore_instance looker_instance project"),
  ...types("", "artifact_registry_repository sourcerepo_repository backup_dr_backup_vault"),
];

/** The parts of a load balancer that hold no data and no identity, so that a second one can stand in for a while. */
export const REPLACEABLE_TYPES: string[] = [
  ...types(
    "compute_",
    `ssl_certificate region_ssl_certificate managed_ssl_certificate ssl_policy region_ssl_policy
    target_http_proxy target_https_proxy region_target_http_proxy region_target_https_proxy
    target_tcp_proxy region_target_tcp_proxy target_ssl_proxy target_grpc_proxy url_map region_url_map
    backend_service region_backend_service backend_bucket security_policy region_security_policy
    health_check region_health_check http_health_check https_health_check region_network_endpoint_group`,
  ),
  ...types("certificate_manager_", "certificate trust_config"),
  ...types("network_security_", "server_tls_policy client_tls_policy backend_authentication_config"),
];

/** The first release named a `done` after the config of these types, and users' states hold that name. Do not edit. */
export const GUARDED_TYPES: string[] = [
  ...types(
    "compute_",
    `ssl_certificate region_ssl_certificate managed_ssl_certificate ssl_policy region_ssl_policy
    target_http_proxy target_https_proxy region_target_http_proxy region_target_https_proxy
    target_tcp_proxy region_target_tcp_proxy target_ssl_proxy url_map region_url_map
    backend_service region_backend_service backend_bucket security_policy region_security_policy
    health_check region_health_check http_health_check https_health_check
    network subnetwork router address global_address forwarding_rule global_forwarding_rule target_pool
    instance_group network_endpoint_group region_network_endpoint_group global_network_endpoint_group`,
  ),
  ...types("certificate_manager_", "certificate certificate_map certificate_map_entry dns_authorization"),
  ...types("container_", "cluster node_pool"),
  ...types("sql_", "database_instance database user"),
];
