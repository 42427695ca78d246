import { caseTrials } from "../../proof/cases";
import { compute } from "../simulator/compute";
import { ID, intercept, objects, only, project, prove, refuseOnce, shareProject, stored } from "./session";

shareProject();

/** One of each kind. `TEST_PROOF=all` takes every case. */
const CASES =
  process.env.TEST_PROOF === "all"
    ? caseTrials({ pauses: false }).map(({ name }) => name)
    : [
        "the last range is removed from the list",
        "certificates give way to a new map, and are deleted",
        "an internal rule loses its ports",
        "an external regional rule gets another port",
      ];

test("the control goes wrong and deploy does not, in the named project and under the run's names", async () => {
  const env = { GOOGLE_PROJECT: "production", TF_CLI_ARGS_apply: "-destroy", TF_WORKSPACE: "production" };
  const { code, output, report } = await prove([...only(...CASES), "--region", "us-east1", "--no-pauses"], {
    env,
  });
  expect(report).toContain(`Holds: ${CASES.length}. Differs: 0. Unsettled: 0. Not run: 0.`);
  expect(output).toMatch(
    /Plain Terraform succeeded.\n +It left the edit undone.\n +deploy got there in 1 apply/,
  );
  expect(output).toMatch(
    /Plain Terraform failed: .*is already being used by.*\n +deploy got there in 4 applies/,
  );
  expect(output).toMatch(/Rule "ilb" had 10.0.0.2, and is gone.\n +deploy refused it \(google-limits\)/);
  expect(output).toMatch(/Rule "nlb" had \S+, and now has \S+\n +deploy got there in 2 applies/);
  expect({ code, left: objects() }).toEqual({ code: 0, left: [] });

  const prefix = /Every name starts with (\S+),/.exec(output)![1];
  const strays = project.google.calls
    .filter(({ write }) => write)
    .filter(({ line, body }) => {
      const isNamed = `${line} ${body?.name}`.includes(prefix) || /certificatemanager.*s$/.test(line);
      return !isNamed || !line.includes(`/projects/${ID}/`) || /regions\/(?!us-east1)/.test(line);
    });
  expect(strays).toEqual([]);
  expect(project.read(`logs/${prefix.split("-").at(-2)}.log`)).toMatch(
    /Apply complete[^]*Phase 4 of 4[^]*Holds: /,
  );
});

test("the report says so when Google takes the plain edit, and refuses a phase of ours", async () => {
  intercept(compute, (line, usual, request) => {
    if (/^PATCH .*1a-nodes/.test(line))
      stored(/1a-nodes$/).secondaryIpRanges = request.body.secondaryIpRanges;
    return usual();
  });
  project.google.failNextWrite(/^PATCH .*1b-nodes/);
  const { code, report } = await prove(only("Case: a range is replaced"));
  expect(report).toMatch(
    /DIFFERS +Case.*\n +Plain Terraform succeeded.\n +Expected it to go wrong.\n +deploy failed: .*Simulated failure/,
  );
  expect({ code, left: objects() }).toEqual({ code: 2, left: [] });
});

test("an IP is judged by what Google has, and not by Terraform's success", async () => {
  const made = new Set<string>();
  intercept(compute, (line, usual, { body }) => {
    const answer = usual();
    if (/^POST .*forwardingRules$/.test(line) && made.has(body.name)) {
      // The control gets its old IP back by luck. Ours is told that all is well, and has another.
      const rule = stored(new RegExp(`forwardingRules/${body.name}$`));
      if (body.name.includes("1a-")) rule.IPAddress = "10.0.0.2";
    } else if (/^POST .*forwardingRules$/.test(line)) made.add(body.name);
    if (!line.endsWith("aggregated/forwardingRules")) return answer;
    const moved = (_: string, one: any) =>
      one?.allPorts && one.name.includes("1b-") ? { ...one, IPAddress: "10.0.0.99" } : one;
    return JSON.parse(JSON.stringify(answer), moved);
  });
  const { code, report } = await prove(only("from some ports to all"));
  expect(report).toMatch(/DIFFERS[^]*The new rule has the old IP[^]*but an IP is gone.*now has 10.0.0.99/);
  expect({ code, left: objects() }).toEqual({ code: 2, left: [] });
});

test("a case that cannot be set up is unsettled, both copies are removed, and the next is tried", async () => {
  refuseOnce(compute, /^POST .*subnetworks$/, 1, 403, "quotaExceeded", "Quota 'SUBNETWORKS' exceeded.");
  const { code, report } = await prove(
    only("overlaps another subnetwork", "an internal rule loses its ports"),
  );
  expect(report).toMatch(
    /UNSETTLED +Case.*\n +Could not be tried: .*Quota 'SUBNETWORKS' exceeded.*\n +holds +Case/,
  );
  expect({ code, left: objects() }).toEqual({ code: 2, left: [] });
});
