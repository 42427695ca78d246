/** What a user sees under the real `cdktf` command. */

import { createBefore, stage } from "../examples/simulation/stage";
import { certificateMap, database, network, PODS, PODS_V2 } from "./cases/parts";
import { withCertificate, withMap } from "./cases/proxy";
import { edit } from "./harness/app-spec";
import { Outcome, succeeds } from "./harness/process";
import { Project } from "./harness/project";

const ALL_PHASES = "prod{,-phase-*}";

const deploy = (project: Project, stacks = ALL_PHASES) => project.cdktf("deploy", stacks, "--auto-approve");

/** `cdktf` starts each of Terraform's wrapped lines with the stack's name. */
const failure = ({ code, output }: Outcome) => ({
  code,
  says: output.replace(/^\S+ {2}|│/gm, " ").replace(/\s+/g, " "),
});
const failing = (says: RegExp) => ({ code: 1, says: expect.stringMatching(says) });

async function expectUnharmedAndSettled(project: Project): Promise<void> {
  const { refused, harm } = project.google;
  expect({ refused, harm }).toEqual({ refused: [], harm: [] });
  await project.expectSettled();
}

test("certificates give way to a map: plain L1s fail, and ours soak, then detach", () =>
  Project.useDirect(async (project) => {
    const after = (soakMinutes?: number) =>
      edit({ ...withCertificate, ...withMap }, { proxy: { soakMinutes } });
    const proxy = () => project.live("targetHttpsProxies/web");
    await project.start({ ...withCertificate, ...certificateMap() }, "plain");

    expect(failure(await deploy(project.code(after(), "plain")))).toEqual(
      failing(/Error 412: Certificate Map or at least 1 SSL certificate must be specified/),
    );
    project.google.forget();

    const started = Date.now();
    const stopped = failure(await deploy(project.code(after())));
    expect(stopped).toEqual(failing(/Waiting for .*, until \S+Z\. Run the same command again then/));
    const attachedAt = Date.parse(/, until (\d\S+Z)\. Run/.exec(stopped.says)![1]) - 30 * 60_000;
    expect(attachedAt).toBeGreaterThanOrEqual(Math.floor(started / 1000) * 1000);
    expect(attachedAt).toBeLessThanOrEqual(Date.now());
    expect(proxy().certificateMap).toMatch(/\/map$/);
    expect(proxy().sslCertificates).toEqual([expect.stringMatching(/\/old$/)]);

    await succeeds(deploy(project.code(after(0))));
    expect(proxy().certificateMap).toMatch(/\/map$/);
    expect(proxy().sslCertificates ?? []).toEqual([]);
    await expectUnharmedAndSettled(project);
  }));

test("a secondary range is replaced: plain L1s fail, and ours add, then remove", () =>
  Project.useDirect(async (project) => {
    await createBefore(project, "secondary-range");

    // Provider 7 splits this edit itself.
    if (project.tools.provider.startsWith("6.")) {
      expect(failure(await deploy(stage(project, "secondary-range", "plain")))).toEqual(
        failing(/Error 400: .*Cannot add and remove secondary IP ranges in the same request/),
      );
      project.google.forget();
    }

    const { output } = await succeeds(deploy(stage(project, "secondary-range", "after")));
    expect(output).toContain(`Run: npx cdktf deploy '${ALL_PHASES}'`);
    const sent = project.google.calls
      .filter(({ write }) => write)
      .map(({ body }) => body.secondaryIpRanges.map(({ rangeName }: any) => rangeName).sort());
    expect(sent).toEqual([
      ["pods", "pods-v2", "services"],
      ["pods-v2", "services"],
    ]);
    // It removes the folders of the phases that are done, and fails if the app has done so.
    await succeeds(project.run(process.execPath, [require.resolve("cdktf-cli/bundle/bin/cdktf"), "synth"]));
    await expectUnharmedAndSettled(project);
  }));

describe.each([ALL_PHASES, "prod"])("cdktf destroy %s, with phases pending", (stacks) => {
  test.each([
    ["before phase 1", []],
    ["after phase 1", ["prod-phase-1"]],
  ])("leaves nothing %s", (_, applied) =>
    Project.useDirect(async (project) => {
      // A new map takes four applies, so phases are still pending after the first.
      await project.start({ ...withCertificate, ...network(PODS) }, "plain");
      await project.code({ ...withMap, ...network(PODS_V2) }).synth();
      for (const phase of applied) await succeeds(project.apply(phase));
      expect((await project.synth()).stacks).toContain("prod-phase-1");

      await succeeds(project.cdktf("destroy", stacks, "--auto-approve"));
      expect(project.google.refused).toEqual([]);
      expect(Object.keys(project.google.cloud.resources)).toEqual([]);
      expect(JSON.parse(project.read("terraform.prod.tfstate")).resources).toEqual([]);
    }),
  );
});

test("a refusal in one stack leaves another deployable", () =>
  Project.useDirect(async (project) => {
    await project.start(database(), "plain");
    project.app({
      prod: { resources: database({}, { region: "us-central1" }) },
      network: { resources: network(PODS) },
    });

    expect(failure(await deploy(project))).toEqual(failing(/Error: .*Refused \(data-loss\)/));
    expect(project.google.writes).toEqual([]);

    await succeeds(deploy(project, "network{,-phase-*}"));
    expect(project.ranges()).toEqual(["pods"]);
    expect(project.google.harm).toEqual([]);
  }));
