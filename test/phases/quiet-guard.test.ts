/** What the guard adds to Terraform's own output. */

import { database, network, PODS } from "../cases/parts";
import { MAP_READY, onMap } from "../cli/scenario";
import { edit } from "../harness/app-spec";
import { succeeds } from "../harness/process";
import { Project } from "../harness/project";

const labelled = (team: string) =>
  edit({ ...MAP_READY, ...database() }, { front: { labels: { team } }, app: { timeoutSec: 40 } });

test("an everyday edit adds and destroys nothing, and prints no list of the stack's settings", () =>
  Project.use(async (project) => {
    await project.start(labelled("a"));
    for (const team of ["b", "a", "c"]) {
      const { output } = await succeeds(project.code(labelled(team)).applyAll());
      expect(output).toContain("0 to add, 3 to change, 0 to destroy");
      expect(output).not.toContain("timeout_sec");
    }
    await project.expectSettled();
  }));

test("an everyday edit that has failed does not pass for deployed, and neither does its revert", () =>
  Project.use(async (project) => {
    const [a, b] = ["10.0.0.0/20", "10.0.0.0/19"].map((ipCidrRange) => network(PODS, { ipCidrRange }));
    const unread = (resources: typeof a) =>
      project.code({ resources, settings: { offline: true } }).applyAll();
    await project.start(a);
    project.google.failNextWrite();
    expect((await project.code(b).applyAll()).output).toContain("Simulated failure");
    for (const resources of [a, b]) expect((await unread(resources)).output).toContain("Nothing proves");

    await succeeds(project.code(b).applyAll());
    await succeeds(unread(b));
    await succeeds(project.code(b).applyAll());
    await project.expectSettled();
  }));

test("during a soak an urgent edit applies, and the next phase stops with no plan and no call to Google", () =>
  Project.use(async (project) => {
    await project.start(MAP_READY);
    const first = await project.code(onMap(30)).applyAll();
    expect(first.output).toMatch(/Waiting for the map .* until 20.*Nothing is needed from you/);
    expect(first.output).toContain("0 to destroy");

    await project.code(edit(onMap(30), { app: { timeoutSec: 45 } })).synth();
    await succeeds(project.apply("prod-phase-1"));
    project.google.forget();
    const { code, output } = await project.apply("prod");
    expect([code, project.google.calls]).toEqual([1, []]);
    expect(output).toContain("Waiting for the map");
    expect(output).not.toMatch(/will be|has moved/);
    expect(project.live("backendServices/app").timeoutSec).toBe(45);
    await succeeds(project.apply("prod", "-refresh-only"));
    await succeeds(project.apply("prod", "-destroy"));
  }));

test("the stop for a certificate gives the DNS record that the phase before it has got", () =>
  Project.use(async (project) => {
    const { dns, issued, map, entry, ...before } = MAP_READY;
    await project.start(before);
    project.google.stallCertificates(true);
    const { output } = await project.code(onMap(0)).applyAll();
    const { name, type, data } = project.live("dnsAuthorizations/dns").dnsResourceRecord;
    expect(output).toContain(`${name} ${type} ${data}`);
  }));
