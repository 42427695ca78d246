/** Verdicts that need no cloud. */

import { Config } from "../../lib/terraform/config";
import { State } from "../../lib/core/state";
import { fromState } from "../../lib/synth/migration";

function verdictOn(config: Config, stored: Record<string, any>, options = {}) {
  const state: State = Object.entries(stored).map(([address, attributes]) => ({
    address,
    type: address.split(".")[0],
    attributes,
    dependencies: [],
    tainted: false,
  }));
  const { phases, refusals, warnings } = fromState(
    { name: "prod", folder: "unused", config, settings: { options }, neighbours: () => [] },
    state,
    {},
  );
  return {
    steps: phases.map(({ steps }) => steps.map(({ says }) => says)),
    rules: refusals.map(({ rule }) => rule),
    warnings: warnings.map(({ says }) => says),
  };
}

const SERVICE = "google_compute_backend_service.app";
const withProvider = (version: string, resource: object) => ({
  terraform: { required_providers: { google: { version } } },
  resource,
});
const service = (more: object = {}) => ({
  google_compute_backend_service: { app: { name: "app", ...more } },
});
const classic = {
  [SERVICE]: { name: "app", id: "projects/p/global/backendServices/app", load_balancing_scheme: "EXTERNAL" },
};

test.each([
  ["7.33.0", {}, [], 1],
  ["< 8.0.0", {}, [], 1],
  ["8.0.0", {}, ["scheme-migration"], 0],
  ["8.0.0", { load_balancing_scheme: "EXTERNAL" }, [], 1],
  ["8.0.0", { load_balancing_scheme: "EXTERNAL_MANAGED" }, [], 3],
])("on provider %s, a classic backend service with %j", (version, scheme, rules, applies) => {
  const verdict = verdictOn(withProvider(version, service(scheme)), classic);
  expect([verdict.rules, verdict.steps.length]).toEqual([rules, applies]);
});

test.each([
  ["PREMIUM", []],
  ["STANDARD", ["scheme-migration"]],
])("a backend service behind a rule in the %s tier moves to the new scheme", (network_tier, rules) => {
  const link = (name: string) => `projects/p/global/${name}`;
  const parts = {
    google_compute_url_map: { name: "routes", default_service: link("backendServices/app") },
    google_compute_target_http_proxy: { name: "web", url_map: link("urlMaps/routes") },
    google_compute_forwarding_rule: {
      name: "front",
      port_range: "80",
      target: link("targetHttpProxies/web"),
      network_tier,
    },
  };
  const entries = Object.entries(parts);
  const config = {
    ...service({ load_balancing_scheme: "EXTERNAL_MANAGED" }),
    ...Object.fromEntries(entries.map(([type, one]) => [type, { one }])),
  };
  const state = { ...classic, ...Object.fromEntries(entries.map(([type, one]) => [`${type}.one`, one])) };
  expect(verdictOn(withProvider("6.49.2", config), state).rules).toEqual(rules);
});

test.each([
  ["DELETE", ["data-loss"]],
  ["ABANDON", []],
  ["PREVENT", ["deletion-policy", "data-loss"]],
])("a bucket with the deletion policy %s is removed", (deletion_policy, rules) => {
  const state = { "google_storage_bucket.files": { name: "files", deletion_policy } };
  expect(verdictOn(withProvider("7.33.0", {}), state).rules).toEqual(rules);
});

test.each([
  ["7.33.0", ["data-loss"]],
  ["7.44.0", []],
])("on provider %s, an instance's disk type changes", (version, rules) => {
  const db = (disk_type: string) => ({ name: "db", settings: [{ disk_type }] });
  const config = withProvider(version, { google_sql_database_instance: { db: db("HYPERDISK_BALANCED") } });
  expect(verdictOn(config, { "google_sql_database_instance.db": db("PD_SSD") }).rules).toEqual(rules);
});

test.each([
  [false, "copy", "db"],
  [true, "db", "copy"],
])(
  "with include_replicas_for_major_version_upgrade = %s, %s is upgraded before %s",
  (include, first, next) => {
    const instances = (database_version: string, more = {}) => ({
      db: { name: "db", database_version, ...more },
      copy: { name: "copy", database_version, master_instance_name: "db" },
    });
    const wanted = instances("POSTGRES_16", { include_replicas_for_major_version_upgrade: include });
    const state = Object.entries(instances("POSTGRES_15")).map(([id, one]) => [
      `google_sql_database_instance.${id}`,
      one,
    ]);
    const { steps } = verdictOn(
      withProvider("7.41.0", { google_sql_database_instance: wanted }),
      Object.fromEntries(state),
    );
    expect(steps.map((phase) => [...new Set(phase.map((says) => /"(.*?)"/.exec(says)![1]))])).toEqual([
      [first],
      [next],
    ]);
  },
);

describe("a database that is replaced", () => {
  const DB = "google_sql_database_instance.db";
  const configIn = (region: string) => ({
    resource: { google_sql_database_instance: { db: { name: "db", region } } },
  });
  const stored = { [DB]: { name: "db", region: "europe-west1" } };

  test("is not covered by a consent to another rule, or on another address", () => {
    const options = { [DB]: { allow: ["node-pool"] }, [`${DB}_old`]: { allow: ["data-loss"] } };
    expect(verdictOn(configIn("us-central1"), stored, options).rules).toEqual(["data-loss"]);
  });

  test("leaves a consent that gets a warning afterwards", () => {
    const options = { [DB]: { allow: ["data-loss"] } };
    expect(verdictOn(configIn("us-central1"), stored, options)).toMatchObject({ rules: [], warnings: [] });
    expect(verdictOn(configIn("europe-west1"), stored, options).warnings).toEqual([
      expect.stringContaining('Nothing needs the consent "data-loss"'),
    ]);
  });

  test("says nothing of a consent that was given for another stack of the run", () => {
    const options = { [`${DB}_elsewhere`]: { allow: ["data-loss"], isShared: true } };
    expect(verdictOn(configIn("europe-west1"), stored, options).warnings).toEqual([]);
  });
});

test.each([
  [`${SERVICE}s`, "EXTERNAL_MANAGED", [expect.stringContaining(`No resource has the address ${SERVICE}s,`)]],
  [`${SERVICE}s`, "EXTERNAL", []],
  [SERVICE, "EXTERNAL_MANAGED", []],
])("a soak on %s, where the scheme is to be %s", (at, scheme, warnings) => {
  const config = withProvider("7.33.0", service({ load_balancing_scheme: scheme }));
  expect(verdictOn(config, classic, { [at]: { soakMinutes: 90 } }).warnings).toEqual(warnings);
});

test.each([
  ["MYSQL_8_0", "MYSQL_8_4", "MYSQL_8_0", {}, ["replica-version"]],
  ["MYSQL_8_0", "MYSQL_8_0", "MYSQL_8_4", {}, []],
  ["MYSQL_8_0_36", "MYSQL_8_0_37", "MYSQL_8_0_36", {}, []],
  ["MYSQL_8_0", "MYSQL_8_4", "MYSQL_8_0", { include_replicas_for_major_version_upgrade: true }, []],
  ["POSTGRES_9_6", "POSTGRES_10", "POSTGRES_10", {}, []],
  ["POSTGRES_15", "POSTGRES_16", "POSTGRES_17", {}, ["replica-version"]],
  ["POSTGRES_15", "POSTGRES_17", "POSTGRES_16", {}, ["replica-version"]],
])("from %s, a primary on %s and its replica on %s, with %j", (old, primary, replica, more, rules) => {
  const db = (database_version: string) => ({ name: "db", database_version });
  const copy = (database_version: string) => ({ name: "copy", master_instance_name: "db", database_version });
  const instances = { db: { ...db(primary), ...more }, copy: copy(replica) };
  const stored = {
    "google_sql_database_instance.db": db(old),
    "google_sql_database_instance.copy": copy(old),
  };
  expect(verdictOn({ resource: { google_sql_database_instance: instances } }, stored).rules).toEqual(rules);
});

test.each([
  ["prod", ["replica-version"]],
  ["staging", []],
])("a primary in prod is upgraded, and a replica in %s names a primary of that name", (project, rules) => {
  const db = { name: "db", project: "prod", region: "europe-west1", database_version: "POSTGRES_15" };
  const copy = { ...db, name: "copy", project, region: "us-central1", master_instance_name: "db" };
  const instances = { db: { ...db, database_version: "POSTGRES_16" }, copy };
  const stored = { "google_sql_database_instance.db": db, "google_sql_database_instance.copy": copy };
  expect(verdictOn({ resource: { google_sql_database_instance: instances } }, stored).rules).toEqual(rules);
});

describe("backups", () => {
  const backups = (enabled: boolean) => ({ settings: [{ backup_configuration: [{ enabled }] }] });
  const [primary, replica] = [{ name: "db" }, { name: "copy", master_instance_name: "db" }];
  const promoted = { name: "copy", instance_type: "CLOUD_SQL_INSTANCE" };

  test.each([
    ["a new replica", undefined, replica, ["google-limits"]],
    ["a replica that has them already", { ...replica, ...backups(true) }, replica, []],
    ["a replica that is promoted", { ...replica, ...backups(false) }, promoted, []],
    ["a new primary", undefined, { name: "copy" }, []],
  ])("on %s", (_, stored, wanted, rules) => {
    const instances = { db: primary, copy: { ...wanted, ...backups(true) } };
    const state = {
      "google_sql_database_instance.db": primary,
      ...(stored && { "google_sql_database_instance.copy": stored }),
    };
    expect(verdictOn({ resource: { google_sql_database_instance: instances } }, state).rules).toEqual(rules);
  });
});

test("a user of the same name on another instance is not a renamed construct", () => {
  const config = { resource: { google_sql_user: { reports: { name: "app", instance: "reports" } } } };
  expect(verdictOn(config, { "google_sql_user.orders": { name: "app", instance: "orders" } }).rules).toEqual(
    [],
  );
});

test("a state from a newer format is refused", () => {
  const stored = { "terraform_data.safe_migrate_origin": { input: { format: 2 } } };
  expect(verdictOn({}, stored).rules).toEqual(["newer-state"]);
});

test("ranges that the config has never listed are left alone, with a warning", () => {
  const subnet = { name: "nodes", ip_cidr_range: "10.0.0.0/20" };
  const stored = {
    "google_compute_subnetwork.nodes": {
      ...subnet,
      secondary_ip_range: [{ range_name: "theirs", ip_cidr_range: "10.4.0.0/14" }],
    },
  };
  expect(verdictOn({ resource: { google_compute_subnetwork: { nodes: subnet } } }, stored)).toEqual({
    steps: [[]],
    rules: [],
    warnings: [expect.stringContaining("nothing is removed")],
  });
});
