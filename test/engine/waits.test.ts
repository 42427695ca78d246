/** What someone on call reads while a migration waits, and what lets it go on. */

import { Changes } from "../../lib/core/changes";
import { isSoak } from "../../lib/core/step";
import { decide, Verdict } from "../../lib/engine/verdict";
import { allCases, caseNamed } from "../cases";
import { Case } from "../cases/case";
import { allowing, edit, Resources } from "../harness/app-spec";
import { verdictOf, withChanges } from "../harness/replay";

const waitsIn = ({ phases }: Verdict) => phases.flatMap(({ waits }) => waits);
const withOptions = (name: string, options: Record<string, object>): Case => {
  const one = caseNamed(name);
  return { ...one, after: edit(one.after as Resources, options) };
};

test("every wait of every case says what it is for, and what the user has to do", () => {
  const withUsualSoaks = (changes: Changes, time: any) => decide(changes.withContext({ options: {} }), time);
  const waits = allCases.flatMap((one) =>
    one.refused ? [] : waitsIn(withChanges(one, "plan", withUsualSoaks)),
  );
  expect(waits.filter(isSoak).length).toBeGreaterThan(10);
  expect(waits.filter((wait) => !isSoak(wait)).length).toBeGreaterThan(10);
  for (const { says, todo } of waits) {
    expect(says).toMatch(/"/);
    expect(todo).toMatch(/^[A-Z]\w+ .{20}/);
    expect(says + todo).not.toMatch(/undefined|\[object/);
  }
});

describe.each(["synth", "plan"] as const)("by way of %s", (way) => {
  const certificateIn = (name: string) =>
    waitsIn(verdictOf(caseNamed(name), way)).find(({ says }) => /^certificate "/.test(says));

  test("the wait for a DNS-authorized certificate gives the record to create", () => {
    expect(certificateIn("certificates give way to a map that exists")).toMatchObject({
      todo: expect.stringMatching(
        /_acme-challenge\.www\.example\.com\. CNAME \d+\.authorize\.certificatemanager\.goog\. .*gcloud certificate-manager/,
      ),
      shows: [],
    });
  });

  test("a record that an earlier phase creates is left for the waiting phase to show", () => {
    expect(certificateIn("certificates give way to a new map, and are deleted")).toMatchObject({
      shows: [{ at: "google_certificate_manager_dns_authorization.dns" }],
    });
  });

  test.each([
    [undefined, [[], [], []]],
    [0, [[], [], []]],
    [45, [[], [45], [45]]],
  ])(
    "a pool with a soak of %s minutes goes only that long after its heir has come",
    (soakMinutes, minutes) => {
      const one = withOptions("a pool is replaced under its name", { pool: { soakMinutes } });
      const { phases } = verdictOf(one, way);
      expect(phases.map(({ waits }) => waits.map((wait: any) => wait.minutes))).toEqual(minutes);
      for (const { todo } of phases.flatMap(({ waits }) => waits))
        expect(todo).toContain("--soak on google_container_node_pool.pool.");
    },
  );
});

describe("a new classic managed certificate", () => {
  const PROXY = "google_compute_target_https_proxy.proxy";
  const one = caseNamed("a managed certificate gets a new domain and a new name, and would be created first");
  const consenting = { ...one, after: allowing(one.after, [[PROXY, "certificate-coverage"]]) };
  const withoutRule = (changes: Changes) =>
    changes.with(new Map([["google_compute_global_forwarding_rule.front", undefined]]));
  const verdictOn = (given: Case, shape = (changes: Changes) => changes) =>
    withChanges(given, "plan", (changes, time) => decide(shape(changes), time));
  const todos = (verdict: Verdict) => waitsIn(verdict).map(({ todo }) => todo);

  test("is waited for behind a forwarding rule, whatever the consents", () => {
    for (const given of [one, consenting])
      expect(todos(verdictOn(given))).toEqual([expect.stringMatching(/^Point DNS for (?!.*never ends)/)]);
  });

  test("is waited for on a proxy with no rule, which may be in another stack, and the wait offers a way on", () => {
    expect(todos(verdictOn(one, withoutRule))).toEqual([
      expect.stringContaining(`consent to "certificate-coverage" on ${PROXY}`),
    ]);
  });

  test("is not waited for once the user has taken that way", () => {
    const verdict = verdictOn(consenting, withoutRule);
    expect([verdict.refusals, verdict.warnings, todos(verdict)]).toEqual([[], [], []]);
  });
});
