import { GUARDED_TYPES } from "../../lib/google/catalog/roles";
import { attributesOf } from "../../lib/google/catalog/catalog";
import { fingerprintOf } from "../../lib/render/fingerprint";
import { fromState } from "../../lib/synth/migration";
import { nodesOf } from "../../lib/terraform/config";
import { isSecretName, isWriteOnly } from "../../lib/terraform/sensitive";

const of = (config: any) => fingerprintOf(config, nodesOf(config), GUARDED_TYPES);
const user = (body: object, rest: object = {}) => ({
  resource: { google_sql_user: { app: { name: "app", ...body } } },
  ...rest,
});

describe.each<[string, (attribute: string, secret: string) => object]>([
  ["written out", (attribute, secret) => user({ [attribute]: secret })],
  ["in a local", (attribute, x) => user({ [attribute]: "${local.x}" }, { locals: { x } })],
  [
    "behind two locals",
    (attribute, x) => user({ [attribute]: "${local.y}" }, { locals: { x, y: "${local.x}" } }),
  ],
  [
    "in an object that the name is read from too",
    (attribute, x) =>
      user(
        { name: "${local.db.name}", [attribute]: "${local.db.x}" },
        { locals: { db: { name: "app", x } } },
      ),
  ],
])("a secret that is %s", (_, configWith) => {
  test("has no bearing on any address", () => {
    const [one, other] = ["one", "other"].map((secret) => of(configWith("password", secret)));
    expect(one.text).toBe(other.text);
    expect(one.inputs).toMatch(/^sensitive\("salted:.*safe_migrate_origin\.id/);
  });

  test("has no bearing on anything if it is write-only", () => {
    expect(of(configWith("password_wo", "one"))).toEqual(of(configWith("password_wo", "other")));
    expect(of(configWith("password_wo", "one")).inputs ?? "").not.toMatch(/local\.(x|y|db\.x|db,)/);
  });
});

test("a variable that only a write-only attribute reads is no input", () => {
  expect(of(user({ password_wo: "${var.x}" }, { variable: { x: {} } })).inputs).toBeUndefined();
});

test("a password in a module call has no bearing on its digest, and the other arguments have", () => {
  const call = (args: object) => of({ module: { db: { source: "./db", ...args } } });
  expect(call({ user_password: "one" })).toEqual(call({ user_password: "other" }));
  expect(call({ secret_name: "one" })).not.toEqual(call({ secret_name: "other" }));
});

test("all that the provider marks in a guarded type is known by its name, but for public certificates", () => {
  const missed = GUARDED_TYPES.flatMap((type) => [...attributesOf(type).values()])
    .filter(({ sensitive, writeOnly, output }) => (sensitive || writeOnly) && !output)
    .filter(({ name, writeOnly }) => !(writeOnly ? isWriteOnly(name) : isSecretName(name)));
  expect([...new Set(missed.map(({ name }) => name))]).toEqual(["certificate", "certificate_pem"]);
});

test("a backend's password has no bearing on the check that a stack uses the state that synth read", () => {
  const config = { terraform: { backend: { pg: {} } } };
  const stack = { name: "prod", folder: "/nowhere", config, settings: { options: {} }, neighbours: () => [] };
  const emitted = (conn_str: string) =>
    fromState(stack, [], { location: { type: "pg", settings: { conn_str } } }).configs;
  expect(emitted("postgres://ci:one@db/prod")).toEqual(emitted("postgres://ci:other@db/prod"));
  expect(emitted("host=db password='o ne' dbname=prod")).toEqual(
    emitted("host=db password=other dbname=prod"),
  );
  expect(emitted("postgres://ci:one@db/prod")).not.toEqual(emitted("postgres://ci:one@db/staging"));
});
