/** The second test script: the slow tests, and the other toolchains. */

import { spawnSync } from "node:child_process";
import { hasMicromamba, ROOT } from "./harness/toolchain";

const CASES = "test/migrations/";
const ON_OTHER_TERRAFORM = [CASES, "test/phases/turns", "test/phases/waits", "test/phases/quiet-guard"];

const parts: Record<string, [files: string[], env: Record<string, string>]> = {
  slow: [["test/slow/"], {}],
  "provider-7": [[CASES, "test/slow/replacement"], { TEST_PROVIDER: "7.33.0", TEST_CASES: "versioned" }],
  "terraform-1.5.7": [ON_OTHER_TERRAFORM, { TEST_TERRAFORM: "terraform=1.5.7", TEST_CASES: "founding" }],
  "opentofu-1.11.5": [
    [...ON_OTHER_TERRAFORM, "test/modules/forms.test"],
    { TEST_TERRAFORM: "opentofu=1.11.5", TEST_CASES: "founding", TEST_FORMS: "hcl" },
  ],
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const failed = names.filter((name) => {
  if (!parts[name])
    throw new Error(`No part of the matrix is named ${name}. Choose from: ${Object.keys(parts).join(", ")}.`);
  const [files, env] = parts[name];
  if (env.TEST_TERRAFORM && !hasMicromamba())
    throw new Error(`${name} needs micromamba on PATH, to install that version.`);
  console.log(`\n== ${name}`);
  const { status } = spawnSync(process.execPath, [require.resolve("jest/bin/jest"), ...files], {
    cwd: ROOT,
    stdio: "inherit",
    env: { ...process.env, ...env },
  });
  return status !== 0;
});
console.log(failed.length > 0 ? `\nFailed: ${failed.join(", ")}` : "\nThe whole matrix passed.");
process.exitCode = failed.length > 0 ? 1 : 0;
