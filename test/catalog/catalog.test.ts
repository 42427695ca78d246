/** Holds the committed catalog against the real providers. `npm run catalog` rewrites it. */

import * as fs from "node:fs";
import * as path from "node:path";
import { CATALOG_TYPES } from "../../lib/google/catalog/catalog";
import { DATA_TYPES, GUARDED_TYPES, REPLACEABLE_TYPES } from "../../lib/google/catalog/roles";
import { placeholdersOf } from "../../lib/google/catalog/placeholders";
import { entryOf, schemaFlags } from "./generator/entry";
import { Provider } from "./generator/provider";
import { GENERATED, indexOf, VERSIONS } from "./generator/providers";
import { Samples } from "./generator/samples";

const committed = (name: string) => JSON.parse(fs.readFileSync(path.join(GENERATED, `${name}.json`), "utf8"));

/** Probing every type takes minutes, so these stand for the rest unless TEST_CATALOG names others. */
const PROBED = new RegExp(
  process.env.TEST_CATALOG ??
    "^google_(sql_database(_instance)?|storage_bucket|compute_(subnetwork|(global_)?forwarding_rule|target_https_proxy|address|disk|region_network_endpoint_group))$",
);

let providers: Provider[];
beforeAll(async () => (providers = await Promise.all(VERSIONS.map((version) => Provider.start(version)))));
afterAll(() => providers.forEach((provider) => provider.stop()));

test("the index lists the providers' types, and each has its file", () => {
  expect(committed("index")).toEqual(indexOf(providers));
  expect(fs.readdirSync(GENERATED).sort()).toEqual(
    [...CATALOG_TYPES, "index"].map((name) => `${name}.json`).sort(),
  );
  expect(CATALOG_TYPES).toEqual(
    expect.arrayContaining([...DATA_TYPES, ...GUARDED_TYPES, ...REPLACEABLE_TYPES]),
  );
});

test.each(VERSIONS)(
  "every type has the schema of provider %s, which takes its placeholders",
  async (version) => {
    const at = VERSIONS.indexOf(version);
    for (const type of CATALOG_TYPES.filter((one) => providers[at].types.includes(one))) {
      const flags = Object.entries<any>(committed(type).attributes).flatMap(([name, written]) => {
        const text = typeof written === "string" ? written : written[at];
        return text ? [[name, text.split(" ")]] : [];
      });
      const fields = Samples.fieldsOf(providers[at], type);
      expect([type, Object.fromEntries(flags)]).toEqual([
        type,
        Object.fromEntries(fields.map((field) => [field.path, expect.arrayContaining(schemaFlags(field))])),
      ]);
      expect([type, await providers[at].validate(type, placeholdersOf(type))]).toEqual([type, []]);
    }
  },
);

test.each(CATALOG_TYPES.filter((type) => PROBED.test(type)))(
  "probing %s gives what is committed",
  async (type) => {
    expect(await entryOf(providers, type)).toEqual(committed(type));
  },
);
