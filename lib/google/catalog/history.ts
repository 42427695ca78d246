import type { Path } from "../../core/value";

interface Shift {
  readonly type: string;
  readonly paths: readonly Path[];
  /** The first provider version that does as `replaces` says. */
  readonly from: string;
  readonly replaces: boolean;
}

/** Before the first of the shifts below, and the last version whose changelog has been read. */
export const [FIRST_VERSION, LAST_VERSION] = ["6.0", "7.45"];

const shift = (type: string, paths: string, from: string, replaces: boolean): Shift => ({
  type: `google_${type}`,
  paths: paths.split(" "),
  from,
  replaces,
});

/**
 * Where an edit began or ceased to replace a resource, from the provider's changelog up to 7.45.0. An attribute
 * that began to is one that Google never changed in place.
 */
export const REPLACEMENT_HISTORY: readonly Shift[] = [
  shift("compute_security_policy", "type", "6.12", true),
  shift("network_security_address_group", "capacity", "6.40", true),
  shift("compute_region_backend_service", "network", "7.4", true),
  shift("network_security_gateway_security_policy", "name location", "7.45", true),
  shift(
    "certificate_manager_certificate",
    "self_managed self_managed.certificate_pem self_managed.pem_certificate self_managed.pem_private_key self_managed.private_key_pem",
    "7.41",
    false,
  ),
  shift("sql_database_instance", "settings.disk_type", "7.44", false),
];
