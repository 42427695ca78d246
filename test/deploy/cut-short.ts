/** Takes a migration through a kill at each of its writes. */

import { caseNamed } from "../cases";
import { Resources, stackOf, StackSpec } from "../harness/app-spec";
import { succeeds } from "../harness/process";
import { Project, Snapshot } from "../harness/project";

/** What Google holds, by name. A reserved IP stays for as long as its rule does. */
export function objectsIn({ cloud }: Snapshot): string[] {
  return Object.keys(cloud.resources)
    .filter((key) => !/operations|instanceGroupManagers|-kept-ip|^storage/.test(key))
    .sort();
}

/** The resources of ours in a state that are not there for good. */
export function leftIn({ state }: Snapshot): string[] {
  return JSON.parse(state!)
    .resources.filter(({ mode }: any) => mode === "managed")
    .map(({ name }: any) => name)
    .filter((name: string) => /safe_migrate_(?!origin|settings|claim|done|ip)/.test(name));
}

/** A kill leaves the cloud and the state file as they are at that moment, so one deploy gives every outcome. */
export async function outcomesOfKills(project: Project): Promise<Map<string, Snapshot>> {
  const outcomes = new Map<string, Snapshot>();
  project.google.watchWrites = async (moment, { line }) => {
    let snapshot = project.snapshot();
    // Terraform rewrites a local state in place, and another of its writes may just have ended.
    for (; !snapshot.state?.endsWith("}\n"); snapshot = project.snapshot()) await new Promise(setImmediate);
    outcomes.set(`${outcomes.size + 1}: ${moment} ${line}`, snapshot);
  };
  await succeeds(project.deploy());
  project.google.watchWrites = undefined;
  return outcomes;
}

export function survivesKills(name: string): void {
  const one = caseNamed(name);
  const consents = (one.revertAllows ?? []).flatMap((consent) => ["--allow", consent.join("=")]);
  test(
    `${name}: after a kill at any write, a rerun finishes and a revert gets back`,
    () =>
      Project.use(async (project) => {
        await project.start(stackOf(one.before), one.using);
        const start = project.snapshot();
        const kills = await outcomesOfKills(project.code(one.after, one.using));
        const end = project.snapshot();
        expect(kills.size).toBeGreaterThanOrEqual(4);

        const go = async (kill: string, code: Resources | StackSpec, goal: Snapshot, ...args: string[]) => {
          project.code(code, one.using).restore(kills.get(kill)!);
          const { code: exit, output } = await project.deploy(...args);
          const accepted = goal === end ? one.accepts : one.revertAccepts;
          const { refused, harm } = project.google;
          const at = `${goal === end ? "Rerun" : "Revert"} after write ${kill}:\n${output}`;
          expect({
            at,
            exit,
            wrong: [...refused, ...harm.filter((text) => !accepted?.test(text))],
            objects: objectsIn(project.snapshot()),
            left: leftIn(project.snapshot()),
          }).toEqual({ at, exit: 0, wrong: [], objects: objectsIn(goal), left: [] });
        };
        for (const kill of kills.keys()) {
          await go(kill, one.after, end);
          expect({ kill, reaches: Boolean(one.reaches!(project, start)) }).toEqual({ kill, reaches: true });
          await go(kill, one.before, start, ...consents);
          expect({ kill, settings: settingsIn(project.snapshot()) }).toEqual({
            kill,
            settings: settingsIn(start),
          });
        }
      }),
    1_200_000,
  );
}

/** What these migrations change. */
function settingsIn(snapshot: Snapshot): unknown[] {
  return objectsIn(snapshot).map((key) => {
    const object = snapshot.cloud.resources[key];
    const { sslCertificates = [], certificateMap, certificate, IPAddress, ports, defaultService } = object;
    const ranges = (object.secondaryIpRanges ?? []).map(({ rangeName }: any) => rangeName).sort();
    const { loadBalancingScheme, settings, managed } = object;
    return [
      key,
      ranges,
      sslCertificates,
      certificateMap || "",
      certificate,
      managed?.domains,
      IPAddress,
      ports,
      defaultService,
      loadBalancingScheme,
      settings?.tier,
    ];
  });
}
