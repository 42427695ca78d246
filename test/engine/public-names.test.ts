import * as fs from "node:fs";
import * as path from "node:path";
import { CONSENTS, INVARIANTS, NORMALISERS, RULES } from "../../lib/google/rules";
import { ROOT } from "../harness/toolchain";

const read = (...names: string[]) => fs.readFileSync(path.join(ROOT, ...names), "utf8");

test("the rule reference has one entry for each rule, and says which take consent", () => {
  const entries = read("docs/rules.md").split(/^### /m).slice(1);
  const documented = entries.map((entry) => ({
    id: /^`(.*?)`/.exec(entry)?.[1],
    consentable: entry.includes("**Consent:**"),
  }));
  const ids = new Set([...[...NORMALISERS, ...RULES, ...INVARIANTS].map(({ id }) => id), ...CONSENTS]);
  const byId = (a: { id?: string }, b: { id?: string }) => a.id!.localeCompare(b.id!);
  const actual = [...ids].map((id) => ({ id, consentable: CONSENTS.includes(id) }));
  expect(documented.sort(byId)).toEqual(actual.sort(byId));
  for (const entry of entries) expect(entry).toMatch(/\*\*One apply:\*\*[^]*\*\*We:\*\*/);
});

test("the ids that users write in allow stay as they are", () => {
  expect(CONSENTS).toEqual(
    expect.arrayContaining([
      "certificate-coverage",
      "certificate-map",
      "certificate-provisioning",
      "data-loss",
      "google-limits",
      "harmless-edit",
      "keep-ip",
      "named-elsewhere",
      "node-pool",
      "rejected-in-place",
      "renamed-construct",
      "replica-version",
      "silent-no-op",
      "subnet-in-use",
    ]),
  );
});

test.each(["core", "engine", "render"])("lib/%s names no resource type of Google's", (folder) => {
  const files = fs.readdirSync(path.join(ROOT, "lib", folder), { recursive: true, encoding: "utf8" });
  const code = (file: string) => read("lib", folder, file).replace(/\/\*[^]*?\*\/|\/\/.*/g, "");
  expect(files.filter((file) => file.endsWith(".ts") && /google_\w/.test(code(file)))).toEqual([]);
});
