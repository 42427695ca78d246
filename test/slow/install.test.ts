/** The package as users get it: built from the sources alone, and installed outside the checkout. Needs the npm registry. */

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { run, succeeds } from "../harness/process";
import { Project } from "../harness/project";
import { ROOT } from "../harness/toolchain";
import { BEFORE, expectMigrated, PHASES } from "../state/migration";

jest.setTimeout(900_000);

const TSC = require.resolve("typescript/bin/tsc");
const home = fs.mkdtempSync(path.join(os.tmpdir(), "install-"));
const sources = path.join(home, "sources");
const tool = (cwd: string, command: string, ...args: string[]) =>
  succeeds(run(command, args, { cwd, env: process.env }));
let tarball: string;
let packed: string[];

beforeAll(async () => {
  const { stdout } = await tool(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of stdout.split("\0").filter((one) => one && fs.existsSync(path.join(ROOT, one))))
    fs.cpSync(path.join(ROOT, file), path.join(sources, file));
  await tool(sources, "git", "init", "-q");
  await tool(sources, "git", "add", ".");
  await tool(
    sources,
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "-qm",
    "Sources",
  );

  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(sources, "node_modules"));
  await tool(sources, "npm", "pack", "--pack-destination", home);
  tarball = path.join(
    home,
    fs.readdirSync(home).find((name) => name.endsWith(".tgz"))!,
  );
  packed = (await tool(home, "tar", "-tzf", tarball)).stdout.trim().split("\n");
});

afterAll(() => fs.rmSync(home, { recursive: true, force: true }));

/** Deploys the old range, then gives the project a real `node_modules` with no prebuilt bindings in it. */
async function install(
  project: Project,
  spec: string,
  type: string,
  beside = ["cdktf@0.21", "constructs@10.4"],
): Promise<void> {
  await project.start(BEFORE, "plain");
  fs.rmSync(project.path("node_modules"), { recursive: true });
  project.write("package.json", JSON.stringify({ private: true, type }));
  await tool(project.dir, "npm", "install", "--prefer-offline", spec, ...beside);
  expect(fs.existsSync(project.path("node_modules/@cdktf/provider-google"))).toBe(false);
}

/** `cdktf get` writes the same classes as the prebuilt package holds, into the project. */
function copyBindings(project: Project, folder: string): void {
  const prebuilt = path.join(ROOT, "node_modules/@cdktf/provider-google");
  const filter = (file: string) =>
    path.dirname(file) !== path.join(prebuilt, "lib") || USED.test(path.basename(file));
  fs.cpSync(path.join(prebuilt, "lib"), project.path(folder, "lib"), { recursive: true, filter });
  fs.cpSync(path.join(prebuilt, "package.json"), project.path(folder, "package.json"));
}

const USED =
  /^(provider|compute-(network|subnetwork|(global-)?forwarding-rule|(region-)?target-https-proxy)|compute-managed-ssl-certificate|certificate-manager-(certificate(-map(-entry)?)?|dns-authorization)|container-(cluster|node-pool)|sql-database(-instance)?)$/;

function appSource(project: Project, bindings: string, imports: string, subnetwork: string): string {
  return `import { App, TerraformStack } from "cdktf";
    import { GoogleProvider } from "${bindings}/lib/provider/index.js";
    import { ComputeNetwork } from "${bindings}/lib/compute-network/index.js";
    ${imports}
    const app = new App();
    const stack = new TerraformStack(app, "prod");
    new GoogleProvider(stack, "google", { project: "acme-prod", region: "europe-west1" });
    stack.addOverride("terraform.required_providers.google.version", "${project.tools.provider}");
    const vpc = new ComputeNetwork(stack, "vpc", { name: "vpc", autoCreateSubnetworks: false });
    ${subnetwork}(stack, "nodes", {
      name: "nodes",
      network: vpc.id,
      ipCidrRange: "10.0.0.0/20",
      secondaryIpRange: [{ rangeName: "pods-v2", ipCidrRange: "10.8.0.0/14" }],
    });
    app.synth();`;
}

function compile(project: Project, module: string, ...options: string[]) {
  const types = ["--types", "node", "--typeRoots", path.join(ROOT, "node_modules/@types")];
  return tool(
    project.dir,
    process.execPath,
    TSC,
    "--strict",
    "--target",
    "es2022",
    "--module",
    module,
    ...types,
    ...options,
    "main.ts",
  );
}

test("the tarball holds only what users need, and publint has nothing to say", async () => {
  const wanted =
    /^package\/(package\.json|LICENSE|NOTICE|(README|CHANGELOG|docs\/[\w-]+)\.md|dist\/.*\.(js|json|d\.ts))$/;
  expect(packed.filter((file) => !wanted.test(file))).toEqual([]);
  expect(packed).toEqual(expect.arrayContaining(["package/LICENSE", "package/dist/synth/state-reader.js"]));
  const { output } = await tool(
    ROOT,
    path.join(ROOT, "node_modules/.bin/publint"),
    "run",
    tarball,
    "--strict",
  );
  expect(output).toContain("All good");
});

test("from the tarball, an ESM app with generated bindings and no prebuilt package migrates", () =>
  Project.useDirect(async (project) => {
    await install(project, tarball, "module");
    copyBindings(project, "generated");
    const imports = `import { SafeMigrations } from "cdktf-safe-migrate/migrations";
      import { ComputeSubnetwork } from "./generated/lib/compute-subnetwork/index.js";`;
    project.write(
      "main.ts",
      appSource(project, "./generated", imports, "SafeMigrations.of(stack); new ComputeSubnetwork"),
    );
    await compile(project, "commonjs", "--noEmit");
    await compile(project, "nodenext");
    expect(await succeeds(project.applyAll())).toMatchObject({ stacks: PHASES });
    expectMigrated(project);
  }));

test("from a git URL, the constructs load and type-check from ESM and CommonJS, and the command migrates", () =>
  Project.useDirect(async (project) => {
    await install(project, `git+file://${sources}`, "module");
    copyBindings(project, "node_modules/@cdktf/provider-google");
    const imports = `import { SafeSubnetwork } from "cdktf-safe-migrate";`;
    project.write("main.ts", appSource(project, "@cdktf/provider-google", imports, "new SafeSubnetwork"));
    for (const type of ["module", "commonjs"]) {
      project.write("package.json", JSON.stringify({ private: true, type }));
      await compile(project, "nodenext");
      expect((await project.synth()).stacks).toEqual(PHASES);
    }
    await succeeds(
      project.run(project.path("node_modules/.bin/cdktf-safe-migrate"), ["deploy", "--auto-approve"]),
    );
    expectMigrated(project);
  }));

test.each([
  ["cdktn", "cdktn@0.24"],
  ["cdktf", "cdktf@npm:cdktn@0.24"],
])("in a cdktn app that imports it as %s, SafeMigrations type-checks and migrates", (name, spec) =>
  Project.use(async (project) => {
    await project.code(BEFORE, "plain").synth();
    await install(project, tarball, "commonjs", [spec]);
    expect(fs.existsSync(project.path("node_modules", name === "cdktn" ? "cdktf" : "cdktn"))).toBe(false);
    const { terraform, provider, resource } = JSON.parse(project.read("cdktf.out/stacks/prod/cdk.tf.json"));
    resource.google_compute_subnetwork.nodes.secondary_ip_range = [
      { range_name: "pods-v2", ip_cidr_range: "10.8.0.0/14" },
    ];
    project.write(
      "main.ts",
      `import { App, TerraformResource, TerraformStack } from "${name}";
      import { SafeMigrations } from "cdktf-safe-migrate/migrations";
      const app = new App({ skipValidation: true });
      const stack = new TerraformStack(app, "prod");
      stack.addOverride("terraform.required_providers", ${JSON.stringify(terraform.required_providers)});
      stack.addOverride("provider", ${JSON.stringify(provider)});
      stack.addOverride("resource", ${JSON.stringify(resource)});
      const nodes = new TerraformResource(stack, "nodes", { terraformResourceType: "google_compute_subnetwork" });
      SafeMigrations.of(stack).configure(nodes, { allow: [] });
      app.synth();`,
    );
    await compile(project, "nodenext");
    expect((await project.synth()).stacks).toEqual(PHASES);
    await succeeds(
      project.run(project.path("node_modules/.bin/cdktf-safe-migrate"), ["deploy", "--auto-approve"]),
    );
    expectMigrated(project);
  }),
);
