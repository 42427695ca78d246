import { internalBalancer, ref } from "../cases/parts";
import { succeeds } from "../harness/process";
import { Project } from "../harness/project";
import { AFTER, BEFORE } from "./migration";

/** What the next plan shows, with the digests in our addresses left out. */
async function nextPlan(project: Project): Promise<string[]> {
  await project.synth();
  await project.init("prod");
  const { output } = await succeeds(project.terraform("prod", "plan", "-no-color"));
  return [...output.matchAll(/^ {2}# (\w.*)/gm)]
    .map(([, line]) => line.replace(/_[0-9a-f]{8,}/, "_*"))
    .sort();
}

const LEDGER = ["claim_*", "done_*", "origin", "settings"].map(
  (name) => `terraform_data.safe_migrate_${name} will be destroyed`,
);

test("the adopting commit is reverted in the middle of a migration, and then made again", () =>
  Project.use(async (project) => {
    await project.start(BEFORE, "plain");
    await project.code(AFTER).synth();
    await succeeds(project.apply("prod-phase-1"));

    expect(await nextPlan(project.code(BEFORE, "plain"))).toEqual([
      "google_compute_subnetwork.nodes will be updated in-place",
      ...LEDGER,
    ]);
    await succeeds(project.apply("prod"));
    expect(project.ranges()).toEqual(["pods"]);

    await succeeds(project.code(AFTER).applyAll());
    expect(project.ranges()).toEqual(["pods-v2"]);
  }));

test("removing the library destroys its records, and its reserved IP unless the app takes that over", () =>
  Project.use(async (project) => {
    await project.start(internalBalancer({ ports: ["80"] }), "plain");
    const ip = project.live("forwardingRules/ilb").IPAddress;
    const after = internalBalancer({ allPorts: true });
    await succeeds(project.code(after).applyAll());

    const reserved = "google_compute_address.ilb_safe_migrate_ip[0]";
    expect(await nextPlan(project.code(after, "plain"))).toEqual([
      `${reserved} will be destroyed`,
      ...LEDGER,
    ]);

    const address = {
      name: "ilb-kept-ip",
      address: ip,
      addressType: "INTERNAL",
      subnetwork: ref("compute_subnetwork.nodes"),
    };
    project.code(
      {
        resources: {
          ...internalBalancer({ allPorts: true, ipAddress: ref("compute_address.ip", "address") }),
          ip: ["ComputeAddress", address],
        },
        overrides: { moved: [{ from: reserved, to: "google_compute_address.ip" }] },
      },
      "plain",
    );
    expect(await nextPlan(project)).toEqual([
      `${reserved} has moved to google_compute_address.ip`,
      ...LEDGER,
    ]);
    project.google.forget();
    await succeeds(project.apply("prod"));
    expect(project.google.writes).toEqual([]);
  }));
