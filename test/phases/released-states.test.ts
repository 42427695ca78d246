/**
 * States that a released version left, most in mid-migration, each with the cloud and the code of that moment. Users'
 * states look like these, so the fixtures are never made again: a new format gets new fixtures beside them.
 */

import * as fs from "node:fs";
import * as path from "node:path";
import { edit } from "../harness/app-spec";
import { succeeds } from "../harness/process";
import { Project } from "../harness/project";

function resume(project: Project, name: string, edited = (stack: any) => stack): void {
  const read = (file: string) =>
    fs.readFileSync(path.join(__dirname, "../fixtures/states", name, file), "utf8");
  project
    .code(edited(JSON.parse(read("stack.json"))))
    .restore({ cloud: JSON.parse(read("cloud.json")), state: read("terraform.tfstate") });
}

async function expectFinished(project: Project): Promise<void> {
  expect(await succeeds(project.applyAll())).toMatchObject({ stacks: ["prod-phase-1", "prod"] });
  expect({ refused: project.google.refused, harm: project.google.harm }).toEqual({ refused: [], harm: [] });
  await project.expectSettled();
}

test("format 1: a running clock and a reserved IP", () =>
  Project.use(async (project) => {
    resume(project, "format-1-clock-and-reserved-ip");
    const ip = project.live("forwardingRules/ilb").IPAddress;
    await expectFinished(project);
    expect(project.live("forwardingRules/ilb")).toMatchObject({ IPAddress: ip, allPorts: true });
    expect(project.live("addresses/ilb-kept-ip").address).toBe(ip);
    expect({ ranges: project.ranges(), old: project.live("sslCertificates/old") }).toEqual({
      ranges: ["pods-v2"],
      old: undefined,
    });
  }));

test("format 1: a twin, a successor and a kept instance", () =>
  Project.use(async (project) => {
    resume(project, "format-1-twin-successor-and-kept-instance");
    await expectFinished(project);
    const names = (collection: string) =>
      Object.keys(project.google.cloud.resources)
        .flatMap((key) => key.split(`/${collection}/`).slice(1))
        .sort();
    expect({ certificates: names("sslCertificates"), pools: names("nodePools") }).toEqual({
      certificates: ["api", "www"],
      pools: ["green"],
    });
    expect(project.google.writes.filter((line) => /POST .*nodePools$/.test(line))).toEqual([]);
  }));

test("format 1: a bucket that is in no digest", () =>
  Project.use(async (project) => {
    const name = "format-1-bucket";
    const unread = (location: string) => (stack: any) => ({
      resources: edit(stack.resources, { files: { location } }),
      settings: { offline: true },
    });
    resume(project, name, unread("US"));
    expect((await project.applyAll()).output).toContain("would replace google_storage_bucket.files");
    resume(project, name, unread("EU"));
    await succeeds(project.applyAll());
    await succeeds(project.applyAll());
    await succeeds(
      project.code({ ...JSON.parse(project.read("app.json")).stacks.prod, settings: {} }).applyAll(),
    );
    await project.expectSettled();

    resume(project, name);
    expect(await succeeds(project.applyAll())).toMatchObject({ stacks: ["prod"] });
    expect(project.google.writes).toEqual([]);
    await project.expectSettled();
  }));
