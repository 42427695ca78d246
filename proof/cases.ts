/** Takes a case through plain Terraform and through `deploy`, side by side on two copies. */

import { stopIfInterrupted } from "../lib/deploy/interrupt";
import { caseNamed } from "../test/cases";
import { type Case, refusingRules } from "../test/cases/case";
import { type Resources, stackOf, type StackSpec } from "../test/harness/app-spec";
import type { Outcome } from "../test/harness/process";
import type { Project, Snapshot } from "../test/harness/project";
import { errorIn, type Folder } from "./folder";
import { PROJECT_LIMIT } from "./google";
import { prefixed } from "./names";
import { lastOf, type Objects, objectsUnder } from "./objects";
import { forGoogle, withPauses } from "./stacks";
import { type Finding, type Site, type Trial, worstOf } from "./trial";

/** By name, as each costs money. None needs a domain, a cluster, or traffic to show what goes wrong. */
const NAMES = [
  "a range is replaced",
  "a range is renamed and keeps its CIDR",
  "the only range gets a new CIDR",
  "the last range is removed from the list",
  "two subnetworks swap their CIDRs",
  "a new subnetwork and a wider primary range take the place of removed ranges",
  "a new range overlaps another subnetwork",
  "a subnetwork's purpose changes",
  "certificates give way to a map that exists",
  "certificates give way to a new map, and are deleted",
  "a certificate is renewed under its name",
  "a regional proxy swaps its certificate",
  "a proxy that a rule targets gets a description",
  "an internal rule goes from some ports to all",
  "an internal rule loses its ports",
  "a global rule that names its IP version gets a description",
  "an external regional rule gets another port",
  "a managed internal rule gets global access",
  "a URL map is swapped",
  "a backend service behind a route gets a new name",
  "a load balancer goes to EXTERNAL_MANAGED a share of its traffic at a time",
];

const REFUSED = 3;

interface Edit {
  readonly before: Resources;
  readonly after: Resources;
}

/** One copy's edit, with the prefix taken out of every name. */
interface Edited {
  readonly outcome: Outcome;
  readonly before: Objects;
  readonly after: Objects;
}

export function caseTrials({ pauses }: { pauses: boolean }): Trial[] {
  const fit = (stack: Case["before"]): Resources => {
    const resources = forGoogle(stackOf(stack).resources);
    return pauses ? withPauses(resources) : resources;
  };
  return NAMES.map(caseNamed).map((one) => {
    const edit = { before: fit(one.before), after: fit(one.after) };
    const both = { ...edit.before, ...edit.after };
    return { kind: "Case", name: one.name, makes: [both, both], run: (site) => runCase(site, one, edit) };
  });
}

async function runCase(site: Site, one: Case, edit: Edit): Promise<Finding> {
  const { plain, ours } = site;
  const sides = [
    editCopy(site, "a", plain, edit, (stack) => plain.apply(stack)).then((copy) => judgeControl(one, copy)),
    editCopy(site, "b", ours, edit, (stack) => ours.deploy(stack, one.using)).then((copy) =>
      judgeDeploy(one, copy),
    ),
  ];
  // Neither side may still be writing when the clean-up starts.
  await Promise.allSettled(sides);
  const findings = await Promise.all(sides);
  return { verdict: worstOf(findings), lines: findings.flatMap(({ lines }) => lines) };
}

async function editCopy(
  { google, prefix: ofTrial }: Site,
  copy: string,
  folder: Folder,
  edit: Edit,
  apply: (stack: StackSpec) => Promise<Outcome>,
): Promise<Edited> {
  const prefix = `${ofTrial}${copy}-`;
  const look = async (): Promise<Objects> =>
    new Map(JSON.parse(JSON.stringify([...(await objectsUnder(google, prefix))]).replaceAll(prefix, "")));
  await folder.create({ resources: prefixed(edit.before, prefix) });
  const before = await look();
  stopIfInterrupted();
  const outcome = await apply({ resources: prefixed(edit.after, prefix) });
  return {
    outcome: { ...outcome, output: outcome.output.replaceAll(prefix, "") },
    before,
    after: await look(),
  };
}

function judgeControl({ control }: Case, copy: Edited): Finding {
  const { error, harm, leaves } = control;
  const failure = copy.outcome.code === 0 ? undefined : errorIn(copy.outcome);
  const lost = lostIps(copy);
  const isUndone = !failure && Boolean(leaves?.(asProject(copy.after)));
  const lines = [
    failure ? `Plain Terraform failed: ${failure}` : "Plain Terraform succeeded.",
    ...lost,
    ...(isUndone ? ["It left the edit undone."] : []),
  ];
  const but = (verdict: Finding["verdict"], line: string): Finding => ({ verdict, lines: [...lines, line] });
  if (failure && !error?.test(failure))
    return but(troubleOr(failure), error ? `Expected an error like ${error}.` : "Expected no error.");
  if (!failure && (error ?? (leaves && !isUndone))) return but("differs", "Expected it to go wrong.");
  if (harm && lost.length === 0)
    return but(
      "unsettled",
      "The new rule has the old IP. Google may hand out one that it has just taken back.",
    );
  return { verdict: "holds", lines };
}

function judgeDeploy(one: Case, copy: Edited): Finding {
  const { code, output } = copy.outcome;
  const differs = (line: string): Finding => ({ verdict: "differs", lines: [line] });
  if (code !== 0 && code !== REFUSED) {
    const failure = errorIn(copy.outcome);
    return { verdict: troubleOr(failure), lines: [`deploy failed: ${failure}`, ...lostIps(copy)] };
  }
  if (one.refused) {
    const rules = refusingRules(one);
    if (code !== REFUSED || !rules.every((rule) => output.includes(rule)))
      return differs(`deploy did not refuse it by ${rules.join(" and ")}.`);
    if (versionsOf(copy.before) !== versionsOf(copy.after))
      return differs("deploy refused it, but something has changed.");
    return { verdict: "holds", lines: [`deploy refused it (${rules.join(", ")}), and nothing changed.`] };
  }
  if (code === REFUSED) return differs(`deploy refused it: ${errorIn(copy.outcome)}`);
  const [lost] = lostIps(copy);
  if (lost) return differs(`deploy succeeded, but an IP is gone. ${lost}`);
  if (!reaches(one, copy.after))
    return differs("deploy succeeded, but Google does not have what the edit asks for.");
  const applies = output.match(/^Phase \d+ of /gm)?.length ?? 1;
  return {
    verdict: "holds",
    lines: [`deploy got there in ${applies} ${applies > 1 ? "applies" : "apply"}.`],
  };
}

/** An error about the caller, the project or Google's own health says nothing about the case. */
function troubleOr(failure: string): Finding["verdict"] {
  return /Error (40[13]|429|5\d\d)/.test(failure) || PROJECT_LIMIT.test(failure) ? "unsettled" : "differs";
}

function lostIps({ before, after }: Edited): string[] {
  return [...before].flatMap(([path, { IPAddress: ip }]) => {
    const now = after.get(path)?.IPAddress;
    return ip === now ? [] : [`Rule "${lastOf(path)}" had ${ip}, and ${now ? `now has ${now}` : "is gone"}.`];
  });
}

function versionsOf(objects: Objects): string {
  return [...objects]
    .map(([path, { id, fingerprint }]) => `${path} ${id} ${fingerprint}`)
    .sort()
    .join();
}

function reaches(one: Case, objects: Objects): boolean {
  try {
    return Boolean(one.reaches?.(asProject(objects), {} as Snapshot));
  } catch {
    // A case reads the objects that it expects without asking whether they are there.
    return false;
  }
}

/** As much of the tests' project as these cases read. */
function asProject(objects: Objects): Project {
  const live = (suffix: string): unknown => [...objects].find(([path]) => path.endsWith(`/${suffix}`))?.[1];
  const ranges = (subnet = "nodes"): string[] => {
    const { secondaryIpRanges = [] } = live(`subnetworks/${subnet}`) as {
      secondaryIpRanges?: { rangeName: string }[];
    };
    return secondaryIpRanges.map(({ rangeName }) => rangeName).sort();
  };
  return { live, ranges } as Project;
}
