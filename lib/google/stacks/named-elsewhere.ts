import { type Change, cloudName, goes } from "../../core/change";
import type { Changes, Neighbour } from "../../core/changes";
import { isAllowed, refusal, type Rule, step, stepOf } from "../../core/findings";
import type { StepId } from "../../core/step";
import { forEachLeaf, lastName, type Path, textAt, Unknown, unknownsIn } from "../../core/value";
import { CHAIN_TYPES } from "../catalog/catalog";
import { label } from "../label";
import { names, sameName } from "../links";
import { rangeNamesIn } from "../network/range-uses";
import { labelRanges, rangeEdits } from "../network/ranges";
import { CLUSTER, NODE_POOL, SQL_INSTANCE, SUBNETWORK } from "../types";

/** Something that this edit takes away, and that another stack may use. */
interface Shared {
  readonly owner: Change;
  readonly step: StepId;
  readonly words: string;
  readonly instead: (stack: string) => string;
  userIn(neighbour: Neighbour): Resource | undefined;
}

/** What another stack uses goes only once that stack has let go of it. */
export const namedElsewhere: Rule = {
  id: "named-elsewhere",
  consentable: true,
  *find(changes) {
    const shared = sharedIn(changes);
    if (shared.length === 0) return;
    for (const neighbour of changes.fact(neighboursOf)) {
      const { stack, isInRun, holds } = neighbour;
      for (const one of shared) {
        const { owner, words } = one;
        const [kept, user] = [one.userIn(neighbour), one.userIn({ ...neighbour, resources: holds })];
        if (kept)
          yield refusal(owner, `${kept.address} in stack ${stack} still names ${words}.`, one.instead(stack));
        else if (user && !isInRun) {
          const command = `npx cdktf-safe-migrate deploy ${changes.context.stack ?? ""} ${stack}`;
          const breaks = `${user.address} in stack ${stack} uses ${words}, until that stack is deployed.`;
          yield refusal(owner, breaks, `Deploy the two together, which orders their phases: ${command}`);
        } else if (user && !isAllowed(changes, { at: owner.address, rule: namedElsewhere.id })) {
          const says = `${user.address} in stack ${stack} no longer uses ${words}`;
          const todo = `Nothing is needed from you while this command deploys ${stack} too. If that fails, put it right and deploy the two again.`;
          yield step(one.step, { waits: [{ stack, at: owner.address, path: "id", met: false, says, todo }] });
        }
      }
    }
  },
};

export function neighboursOf({ context }: Changes): Neighbour[] {
  return context.neighbours();
}

function sharedIn(changes: Changes): Shared[] {
  const whole = changes
    .ofType(...CHAIN_TYPES, CLUSTER, SQL_INSTANCE)
    .filter(goes)
    .map((owner): Shared => ({
      owner,
      step: stepOf(owner),
      words: `${label(owner)}, which this edit deletes`,
      instead: (stack) => `Take it out of ${stack} in the same edit.`,
      userIn: (neighbour) => usersOf(neighbour, owner, changes.fact(neighboursOf))[0],
    }));
  const ranges = rangeEdits(changes).flatMap(({ subnet, removed }) =>
    removed.map((range): Shared => ({
      owner: subnet,
      step: stepOf(subnet, "secondary_ip_range"),
      words: `${labelRanges([range])} of ${label(subnet)}`,
      instead: (stack) => `Keep the range, or move ${stack} to another one in the same edit.`,
      userIn: (neighbour) =>
        runningIn(neighbour, usersOf(neighbour, subnet, changes.fact(neighboursOf))).find(({ attributes }) =>
          // A cluster's state mirrors its pools, and may lag behind them.
          rangeNamesIn(attributes).some(
            ({ name, path }) => name === range.name && !(attributes.id && path.startsWith("node_pool.")),
          ),
        ),
    })),
  );
  return [...whole, ...ranges];
}

type Resource = Neighbour["resources"][number];

/** The resources of a neighbour that name `change`, and not a namesake of another environment. */
function usersOf(neighbour: Neighbour, change: Change, neighbours: Neighbour[]): Resource[] {
  const name = cloudName(change);
  const hasNamesake = ({ resources }: Neighbour): boolean =>
    resources.some(({ type, attributes }) => type === change.type && sameName(attributes, { name }));
  if (hasNamesake(neighbour)) return [];
  // Where two stacks declare the name, only a project or a dependency tells which one is meant.
  const isAmbiguous = !neighbour.dependsOnUs && neighbours.some(hasNamesake);
  return neighbour.resources.filter(({ attributes }) => {
    const links: string[] = [];
    forEachLeaf(attributes, (leaf, path) => {
      if (typeof leaf !== "string" || lastName(leaf) !== name) return;
      if (names(leaf, path, attributes, change, change.before ?? {})) links.push(leaf);
    });
    const hasProject = textAt(attributes, "project") !== undefined;
    return links.some((link) => !isAmbiguous || hasProject || link.includes("projects/"));
  });
}

/** What may use a subnetwork's ranges: what names it or may read it from our outputs, and the pools of those clusters. */
function runningIn({ dependsOnUs, resources }: Neighbour, named: Resource[]): Resource[] {
  const readsOutputs = ({ attributes }: Resource, attribute: RegExp): boolean => {
    const paths: Path[] = [];
    forEachLeaf(attributes, (leaf, path) => {
      if (leaf instanceof Unknown && leaf.unseen) paths.push(path);
    });
    return dependsOnUs && paths.some((path) => attribute.test(path));
  };
  const direct = resources.filter(
    (one) => one.type !== SUBNETWORK && (named.includes(one) || readsOutputs(one, /subnetwork(\.name)?$/)),
  );
  const clusters = direct.filter(({ type }) => type === CLUSTER);
  const isInCluster = (pool: Resource): boolean =>
    readsOutputs(pool, /^cluster$/) ||
    clusters.some(
      ({ address, attributes }) =>
        unknownsIn(pool.attributes.cluster).some(({ sources }) => sources.includes(address)) ||
        lastName(textAt(pool.attributes, "cluster") ?? "") === textAt(attributes, "name"),
    );
  return [...direct, ...resources.filter((one) => one.type === NODE_POOL && isInCluster(one))];
}
