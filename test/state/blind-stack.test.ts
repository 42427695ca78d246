import { network, PODS, PODS_V2 } from "../cases/parts";
import { Resources } from "../harness/app-spec";
import { succeeds } from "../harness/process";
import { Project } from "../harness/project";
import { expectMigrated, expectStopped, PHASES } from "./migration";

const UNPROVEN = /was not read.*Nothing proves that its guarded resources are as last deployed/;

test("a stack whose state was not read applies only while nothing guarded has changed", () =>
  Project.use(async (project) => {
    const health: Resources = {
      health: ["ComputeHealthCheck", { name: "health", tcpHealthCheck: { port: 80 } }],
    };
    const code = (ranges: Record<string, string>, offline: boolean, overrides = {}) =>
      project.code({
        resources: { ...network(ranges, { privateIpGoogleAccess: "${var.access}" }), ...health },
        overrides: { "variable.access": { type: "bool", default: true }, ...overrides },
        settings: { offline },
      });
    const unrelated = { "resource.terraform_data.note": { input: "shipped" } };
    await succeeds(code(PODS, false).applyAll());
    project.google.forget();

    const blind = await succeeds(code(PODS, true, unrelated).applyAll());
    expect(blind.said).toMatch(/The state of prod was not read. Synth ran offline/);
    expect(project.snapshot().state).toContain("shipped");
    expectStopped(project, await project.apply("prod", "-var=access=false"), UNPROVEN);
    expectStopped(project, await code(PODS_V2, true).applyAll(), UNPROVEN);
    await succeeds(project.terraform("prod", "validate"));

    expect((await code(PODS_V2, false).synth()).stacks).toEqual(PHASES);
    await succeeds(project.apply("prod-phase-1"));
    project.google.forget();
    for (const ranges of [PODS, PODS_V2])
      expectStopped(project, await code(ranges, true).applyAll(), UNPROVEN);

    await succeeds(code(PODS_V2, false).applyAll());
    expectMigrated(project);
    await succeeds(code(PODS_V2, true).applyAll());
    await code(PODS_V2, false).expectSettled();
  }));

test("a stack whose state was not read neither replaces nor deletes a bucket, and nor does one from before it", () =>
  Project.use(async (project) => {
    const code = (location: string | undefined, offline: boolean) =>
      project.code({
        resources: {
          ...network(PODS),
          ...(location && { files: ["StorageBucket", { name: "files", location }] }),
        },
        settings: { offline },
      });
    await succeeds(code(undefined, false).applyAll());
    const stale = project.keep((await project.synth()).stacks[0], "stale");
    await succeeds(code("EU", false).applyAll());
    await succeeds(code("EU", true).applyAll());
    project.google.forget();

    expectStopped(project, await code("US", true).applyAll(), /Nothing proves|would replace/);
    expectStopped(project, await code(undefined, true).applyAll(), UNPROVEN);
    expectStopped(project, await project.apply(stale), /out of turn/);
  }));
