/** Runs the CI recipes of docs/ci.md as they are written. */

import * as fs from "node:fs";
import * as path from "node:path";
import { network, PODS, PODS_V2, SERVICES } from "../cases/parts";
import { start, subnets, VPC } from "../cli/hcl";
import { MAP_READY, NEW_RANGES, OLD_RANGES, onMap } from "../cli/scenario";
import { environment } from "../harness/environment";
import { run, succeeds } from "../harness/process";
import { CLI, Project } from "../harness/project";
import { TerraformFolder } from "../harness/terraform-folder";
import { ROOT } from "../harness/toolchain";

/** Runs the shell block under a heading, in a folder that has the package's binary and stand-ins for the user's tools. */
function recipe(heading: string, cwd: string, env: Record<string, string>) {
  const docs = fs.readFileSync(path.join(ROOT, "docs/ci.md"), "utf8");
  const [, script] = /```sh\n([^]*?)```/.exec(docs.slice(docs.indexOf(`## ${heading}`)))!;
  const bin = path.join(cwd, "node_modules/.bin");
  fs.mkdirSync(bin, { recursive: true });
  const programs = {
    [path.join(bin, "cdktf-safe-migrate")]: `exec '${process.execPath}' '${CLI}' "$@"`,
    [path.join(bin, "gh")]: 'cp "$5" comment.md',
    [path.join(cwd, "health-check")]: "true",
  };
  for (const [file, text] of Object.entries(programs))
    fs.writeFileSync(file, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const PATH = bin + path.delimiter + env.PATH;
  return run("sh", ["-ec", script], {
    cwd,
    env: { ...env, PATH, PR: "1", npm_config_offline: "true", npm_config_update_notifier: "false" },
  });
}

test("comment on a pull request", () =>
  Project.use(async (project) => {
    const comment = () => recipe("Comment on", project.dir, project.env);
    await project.start(OLD_RANGES);
    project.code(NEW_RANGES);
    await succeeds(comment());
    expect(project.read("comment.md")).toContain("### prod: needs 2 applies");
    project.code(network(PODS, { purpose: "PRIVATE_SERVICE_CONNECT" }));
    expect((await comment()).code).toBe(1);
    expect(project.read("comment.md")).toContain("### prod: refused");
    project.write("main.js", "process.exit(1)");
    expect((await comment()).code).toBe(1);
    expect(project.read("comment.md")).toMatch(
      /^### all stacks: could not be planned\n\n```text\nThe app failed/,
    );
  }));

test("gate plain HCL", () =>
  TerraformFolder.use(async (folder) => {
    const gate = (ranges: Record<string, string>) => {
      folder.write("main.tf", VPC + subnets(ranges));
      return recipe("Gate plain", folder.dir, environment(folder.google.url, folder.dir));
    };
    await start(folder, VPC + subnets(PODS));
    await succeeds(
      run("terraform", ["init"], { cwd: folder.dir, env: environment(folder.google.url, folder.dir) }),
    );
    expect({ code: (await gate(PODS_V2)).code, writes: folder.google.writes }).toEqual({
      code: 2,
      writes: [],
    });
    await succeeds(gate({ ...PODS, ...SERVICES }));
    expect(folder.google.writes).toHaveLength(1);
  }));

test("deploy without holding a runner", () =>
  Project.use(async (project) => {
    await project.start(MAP_READY);
    project.code(onMap(30));
    const { output } = await succeeds(recipe("Deploy without", project.dir, project.env));
    expect(output).toContain("prod: stopped at a wait");
  }));
