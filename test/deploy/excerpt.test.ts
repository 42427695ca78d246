/** The plans after the first are given only a part of the config, and a repeated `init` is left out. */

import * as fs from "node:fs";
import { expectNoHarm, inBucket, NEW_RANGES, OLD_RANGES, watchTerraform } from "../cli/scenario";
import { Resources } from "../harness/app-spec";
import { succeeds } from "../harness/process";
import { Project } from "../harness/project";

const check = (name: string, more = {}): Resources => ({
  [name]: ["google_compute_health_check", { name, tcp_health_check: { port: 80 }, ...more }],
});
const commands = (runs: () => { command: string }[]) => runs().map(({ command }) => command);

test("a plan is given what the edit reaches, and the rest stays in the state, outputs too", () =>
  Project.use(async (project) => {
    const stack = (ranges: Resources) => ({
      resources: { ...ranges, ...check("apart"), ...check("shown") },
      overrides: { "output.shown": { value: "${google_compute_health_check.shown.id}" } },
    });
    await project.start(stack(OLD_RANGES));
    await succeeds(project.terraform("prod", "apply", "-refresh-only", "-auto-approve"));
    const log = project.path("given");
    watchTerraform(project, `[ "$1" = plan ] && grep -c '"apart": {' cdk.tf.json >> '${log}'`);
    await succeeds(project.code(stack(NEW_RANGES)).deploy());
    expect(project.read("given").trim().split("\n")).toEqual(["1", "0", "0", "0"]);
    expect(project.google.writes).toHaveLength(2);
    await project.expectSettled();
  }));

test("an output that the same edit deletes leaves the state", () =>
  Project.use(async (project) => {
    await project.start({ resources: OLD_RANGES, overrides: { "output.gone": { value: "text" } } });
    await succeeds(project.code(NEW_RANGES).deploy());
    await project.expectSettled();
  }));

test("a reference that the excerpt has missed costs a whole plan, and nothing else", () =>
  Project.use(async (project) => {
    const note = {
      input: { "${google_compute_health_check.key.name}": "${google_compute_subnetwork.nodes.id}" },
    };
    const stack = (ranges: Resources): Resources => ({
      ...ranges,
      ...check("key"),
      note: ["terraform_data", note],
    });
    await project.start(stack(OLD_RANGES));
    await succeeds(project.terraform("prod", "apply", "-refresh-only", "-auto-approve"));
    await succeeds(project.code(stack(NEW_RANGES)).deploy());
    expect(project.ranges()).toEqual(["pods-v2", "services"]);
    await project.expectSettled();
  }));

test("what the state still says depends on a deleted resource is not deleted with it", () =>
  Project.use(async (project) => {
    const tied = { depends_on: ["google_compute_health_check.gone"] };
    await project.start({ ...OLD_RANGES, ...check("gone"), ...check("stays", tied) });
    await succeeds(project.terraform("prod", "apply", "-refresh-only", "-auto-approve"));
    await succeeds(project.code({ ...NEW_RANGES, ...check("stays") }).deploy());
    expect(project.google.writes.filter((line) => line.includes("healthChecks"))).toEqual([
      expect.stringMatching(/^DELETE .*gone$/),
    ]);
    await project.expectSettled();
  }));

test("the closing check finds what follows from a data source that reads a changed resource by name", () =>
  Project.use(async (project) => {
    const description = '${join(",", data.google_compute_subnetwork.seen.secondary_ip_range[*].range_name)}';
    await project.start(OLD_RANGES);
    const stack = (ranges: Resources) => ({
      resources: { ...ranges, ...check("reader", { description }) },
      overrides: { "data.google_compute_subnetwork.seen": { name: "nodes" } },
    });
    await succeeds(project.code(stack(OLD_RANGES)).applyAll());
    await succeeds(project.terraform("prod", "apply", "-refresh-only", "-auto-approve"));
    await succeeds(project.code(stack(NEW_RANGES)).deploy());
    expect(project.live("healthChecks/reader").description.split(",").sort()).toEqual([
      "pods-v2",
      "services",
    ]);
  }));

test("init runs again only for another backend, or for a provider that has gone", () =>
  Project.useDirect(async (project) => {
    const runs = watchTerraform(project);
    const inits = async (...options: string[]) => {
      fs.rmSync(project.path("runs.log"), { force: true });
      const { code } = await project.cli("plan", ...options);
      return [code, commands(runs).filter((command) => command === "init").length];
    };
    await succeeds(project.code(inBucket(OLD_RANGES)).deploy());
    project.code(inBucket(NEW_RANGES));
    expect(await inits()).toEqual([2, 0]);
    fs.rmSync(project.path("cdktf.out/safe-migrate/prod/.terraform/providers"), { recursive: true });
    expect(await inits()).toEqual([2, 1]);
    // That state is empty, so it takes one apply.
    expect(await inits("--backend-config", "prefix=staging")).toEqual([0, 1]);
    expectNoHarm(project);
  }));
