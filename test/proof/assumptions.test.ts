import { assumptionTrials } from "../../proof/assumptions";
import { certificateManager } from "../simulator/certificate-manager";
import { compute } from "../simulator/compute";
import { intercept, objects, only, prove, refuseOnce, shareProject } from "./session";

shareProject();

const DONE = { name: "operation", status: "DONE" };
const REFUSED = "refused with 400 invalid: Google says otherwise.";

/** Answers the `nth` request that matches with success, whatever the simulator's rules say. */
const acceptOnce = (pattern: RegExp, nth = 1) =>
  intercept(compute, (line, usual) => (pattern.test(line) && --nth === 0 ? DONE : usual()));

const OTHER_WAYS: [assumption: string, google: () => void, answer: string][] = [
  ["cleared behind a map", () => refuseOnce(compute, /setSslCertificates/), `Clearing them: ${REFUSED}`],
  ["cleared behind a map", () => acceptOnce(/setSslCertificates/), "Certificates left on the proxy: 1."],
  [
    "entry becomes active",
    () =>
      intercept(certificateManager, (line, usual) =>
        /^GET .*-entry$/.test(line) ? { ...usual(), state: "PENDING" } : usual(),
      ),
    "The entry is PENDING after",
  ],
  ["a certificate can be deleted", () => refuseOnce(compute, /^DELETE .*-old$/), `Deleting it: ${REFUSED}`],
  [
    "a map can be deleted",
    () => refuseOnce(certificateManager, /^DELETE .*-map$/),
    `Deleting the map: ${REFUSED}`,
  ],
  [
    "IP of an internal rule",
    () => refuseOnce(compute, /^POST .*addresses$/),
    `Reserving 10.0.0.2: ${REFUSED}`,
  ],
  ["IP of an external regional rule", () => refuseOnce(compute, /^POST .*addresses$/), REFUSED],
  ["IP of a global rule", () => refuseOnce(compute, /^POST .*global\/addresses$/), REFUSED],
  [
    "IP of an internal rule",
    () => refuseOnce(compute, /^POST .*forwardingRules$/, 2),
    `again with 10.0.0.2: ${REFUSED}`,
  ],
  ["reserved twice", () => acceptOnce(/^POST .*addresses$/, 2), "Reserving 10.0.0.2 again: accepted."],
  ["cannot be released", () => acceptOnce(/^DELETE .*-kept$/), ": accepted."],
  ["cannot be renamed", () => acceptOnce(/^PATCH/), "Renaming it: accepted."],
  ["can be used again", () => refuseOnce(compute, /^PATCH/, 2), `Adding it under a new name: ${REFUSED}`],
];

test("every assumption holds in the simulator, and nothing is left", async () => {
  const { code, report, output } = await prove(only("Assumption:"));
  expect(report).toContain(`Holds: ${assumptionTrials.length}. Differs: 0. Unsettled: 0. Not run: 0.`);
  expect(output).toMatch(/Renaming it: refused with 400 invalid: .*Cannot add and remove/);
  expect({ code, left: objects() }).toEqual({ code: 0, left: [] });
});

test.each(OTHER_WAYS)(
  "the report says so when Google answers the other way: %s",
  async (name, google, answer) => {
    google();
    const { code, report } = await prove(only(name));
    expect(report).toMatch(new RegExp(`DIFFERS +Assumption: .*${name}`));
    expect(report).toContain(answer);
    expect({ code, left: objects() }).toEqual({ code: 2, left: [] });
  },
);

test("each assumption has been answered the other way", () => {
  const untried = assumptionTrials.filter(({ name }) => !OTHER_WAYS.some(([part]) => name.includes(part)));
  expect(untried).toEqual([]);
});

test.each([
  [403, "forbidden", "Required 'compute.addresses.create' permission."],
  [400, "invalid", "Quota 'INTERNAL_ADDRESSES' exceeded."],
  [400, "resourceNotReady", "The resource is not ready"],
])("a %d %s is no answer, even where a refusal is expected", async (...error) => {
  refuseOnce(compute, /^POST .*addresses$/, 2, ...error);
  const { code, report } = await prove(only("reserved twice"));
  expect(report).toMatch(/UNSETTLED +Assumption/);
  expect(report).toContain(error[2]);
  expect({ code, left: objects() }).toEqual({ code: 2, left: [] });
});

test("a subnetwork that is not ready is asked again, as the provider would", async () => {
  refuseOnce(
    compute,
    /^PATCH/,
    2,
    400,
    "resourceNotReady",
    "The resource 'r/subnetworks/nodes' is not ready",
  );
  expect(await prove(only("can be used again"))).toMatchObject({ code: 0 });
});
