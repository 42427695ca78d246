/** Edits that reach a module, under synth and the stacks that it emits. */

import * as fs from "node:fs";
import { expectStop } from "../apps/fixture";
import { succeeds } from "../harness/process";
import { Project } from "../harness/project";
import { KEPT, ONE_DOMAIN, PODS, PODS_V2, SUBNETS, TWO_DOMAINS } from "./edits";
import { FIXTURES } from "./plain-folder";

function calling(project: Project, source: string, inputs: object, overrides = {}): Project {
  if (!fs.existsSync(project.path("modules")))
    fs.cpSync(FIXTURES, project.path("modules"), { recursive: true });
  const call = { source: source.includes(":") ? source : `../../../modules/${source}`, ...inputs };
  return project.code({ resources: {}, overrides: { "module.m": call, ...overrides } }, "migrations");
}

async function start(project: Project): Promise<void> {
  await succeeds(project.applyAll());
  project.google.forget();
}

/** Whether synth asks Google anything, as a plan does. */
async function plans(project: Project): Promise<boolean> {
  project.google.forget();
  await project.synth();
  return project.google.calls.length > 0;
}

test("a range in a nested module from git is replaced in phases, and only an edit costs a plan", () =>
  Project.use(async (project) => {
    fs.cpSync(FIXTURES, project.path("modules"), { recursive: true });
    const git =
      "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm modules";
    await succeeds(project.run("sh", ["-c", git], { cwd: project.path("modules") }));
    // The fixture's own description has path.module, which is another folder once a download is copied.
    const subnets = SUBNETS.map((subnet) => ({ ...subnet, note: "ours" }));
    const withRanges = (...nodes: object[]) =>
      calling(project, `git::file://${project.path("modules")}//network`, {
        name: "vpc",
        subnets,
        ranges: { nodes },
      });
    await start(withRanges(PODS));
    expect(await plans(project)).toBe(false);

    expect((await succeeds(withRanges(PODS, KEPT).applyAll())).stacks).toEqual(["prod"]);
    expect(fs.existsSync(project.path("cdktf.out/stacks/prod/safe-migrate-modules"))).toBe(false);

    expect((await succeeds(withRanges(PODS_V2).applyAll())).stacks).toEqual(["prod-phase-1", "prod"]);
    expect([project.ranges(), project.google.refused]).toEqual([["pods-v2"], []]);
    expect(await plans(project)).toBe(false);
    await project.expectSettled();
  }));

test("a domain is added in a module, and its rule keeps its IP from then on", () =>
  Project.use(async (project) => {
    const balancer = (inputs: object) =>
      calling(project, "balancer", { name: "web", reserve_address: false, random_suffix: true, ...inputs });
    await start(balancer({ domains: ONE_DOMAIN }));
    const { IPAddress } = project.live("forwardingRules/web");
    await succeeds(balancer({ domains: ONE_DOMAIN, port: 8443 }).applyAll());
    await project.expectSettled();
    expect(project.live("forwardingRules/web")).toMatchObject({ IPAddress, portRange: "8443-8443" });

    const waiting = await balancer({ domains: TWO_DOMAINS, port: 8443 }).applyAll();
    expect(waiting).toMatchObject({
      code: 1,
      output: expect.stringMatching(/Waiting for the new certificate/),
    });
    expect(project.live("targetHttpsProxies/web-proxy").sslCertificates).toHaveLength(2);
    await succeeds(project.deploy("--soak", "module.m.google_compute_target_https_proxy.this=0"));
    expect([project.google.harm, project.google.refused]).toEqual([[], []]);
    await project.expectSettled();
  }));

test("a variable, its default or the module's own source cannot delete a database unjudged", () =>
  Project.use(async (project) => {
    const database = (variable: object) =>
      calling(
        project,
        "database",
        { name: "db", database: "${local.name}" },
        { "locals.name": "${var.name}", "variable.name": variable },
      );
    await start(database({ default: "app" }));
    await expectStop(
      project,
      project.applyAll("-var=name=shop"),
      /var.name has another value.*cdktf-safe-migrate plan prod/,
    );
    await expectStop(project, database({ default: "shop" }).applyAll(), /Refused \(data-loss\)/);
    await expectStop(
      project,
      database({}).applyAll("-var=name=app"),
      /could not get a plan.*cdktf-safe-migrate plan prod/,
    );

    await succeeds(project.deploy("--var", "name=app"));
    await succeeds(project.applyAll("-var=name=app"));

    database({ default: "app" });
    await succeeds(project.applyAll());
    const file = "modules/database/main.tf";
    project.write(file, project.read(file).replace("= var.database", '= "${var.database}-v2"'));
    await expectStop(project, project.applyAll(), /Refused \(data-loss\)/);
    project.env.CDKTF_SAFE_MIGRATE_OFFLINE = "1";
    expect(project.google.harm).toEqual([]);
    await expectStop(project, project.applyAll(), /Nothing proves/);
  }));

test("another stack's output cannot delete a module's database unjudged", () =>
  Project.use(async (project) => {
    const gives = (value: string) =>
      project.write(
        "other.tfstate",
        JSON.stringify({ version: 4, outputs: { name: { value, type: "string" } }, resources: [] }),
      );
    const inputs = { name: "db", database: "${data.terraform_remote_state.other.outputs.name}" };
    const other = { backend: "local", config: { path: project.path("other.tfstate") } };
    gives("app");
    await start(calling(project, "database", inputs, { "data.terraform_remote_state.other": other }));
    await project.expectSettled();

    gives("shop");
    await expectStop(project, project.applyAll(), /another value than in the last deploy.*module\.m\b/);
    await succeeds(project.deploy("--allow", "module.m.google_sql_database.this=data-loss"));
    await project.expectSettled();
  }));
