import { comes, dependsOn, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import {
  amendment,
  type Findings,
  notAfter,
  type Rule,
  runsBefore,
  startOf,
  stepOf,
} from "../../core/findings";
import type { StepId } from "../../core/step";
import { topOf } from "../../core/value";
import { type Stop, stopOf, walk } from "../../core/walk";
import { label } from "../label";
import { type Allocation, overlappingAllocations } from "./address-space";
import { finishBesideGkeRanges, handOverGkeRanges } from "./gke-ranges";
import { type RangeUse, usesOf } from "./range-uses";
import {
  ADDITIONAL_RANGES,
  labelRanges,
  type Range,
  type RangeEdit,
  rangeEdits,
  RANGES,
  SEND_EMPTY,
} from "./ranges";

/** vpc/docs/quota. */
const MOST_RANGES = 170;

interface Move {
  readonly verb: "add" | "remove";
  readonly ranges: Range[];
}

/** One request may add secondary ranges or remove them, not both, and a name or a CIDR must be free before its reuse. */
export const secondaryRange: Rule = {
  id: "secondary-range",
  consentable: false,
  *find(changes) {
    const handovers = changes.fact(overlappingAllocations).flatMap(([a, b]) => {
      const [old, fresh] = a.fate === "goes" ? [a, b] : [b, a];
      // Terraform orders the two halves of a replacement itself.
      return old.fate === "goes" && (old.subnet !== fresh.subnet || stays(old.subnet))
        ? [{ old, fresh }]
        : [];
    });
    const contested = new Set(handovers.flatMap(({ old, fresh }) => [old.range, fresh.range]));
    const steps = new Map<Range | undefined, StepId>();
    for (const edit of rangeEdits(changes).filter(
      ({ added, removed }) => added.length + removed.length > 0,
    )) {
      yield* walkRanges(edit, movesOf(changes, edit, contested), steps);
      yield* orderUsers(changes, edit, steps);
      yield* finishBesideGkeRanges(changes, edit);
    }
    const stepFor = ({ subnet, range }: Allocation): StepId =>
      steps.get(range) ?? stepOf(subnet, "ip_cidr_range");
    for (const { old, fresh } of handovers)
      yield runsBefore(stepFor(old), stepFor(fresh), `${old.text} has to be free first.`);
    yield* handOverGkeRanges(changes);
  },
};

/** Adds first where old and new can both exist. Where they cannot, only ranges with users get an apply of their own. */
function movesOf(changes: Changes, edit: RangeEdit, contested: Set<Range | undefined>): Move[] {
  const { subnet, added, removed, stored, foreign } = edit;
  const namesOf = (list: { name: string }[]): Set<string> => new Set(list.map(({ name }) => name));
  const [addedNames, removedNames] = [namesOf(added), namesOf(removed)];
  const clashes = (range: Range): boolean =>
    contested.has(range) || (addedNames.has(range.name) && removedNames.has(range.name));
  const fits = stored.length + foreign.length + added.length <= MOST_RANGES;
  const moves = (...lists: Range[][]): Move[] =>
    lists
      .map((ranges, at): Move => ({ verb: at % 2 === 0 ? "add" : "remove", ranges }))
      .filter(({ ranges }) => ranges.length > 0);
  if (fits && ![...added, ...removed].some(clashes)) return moves(added, removed);

  const [used, needed] = [
    namesOf(usesOf(changes, subnet, "before")),
    namesOf(usesOf(changes, subnet, "after")),
  ];
  const inUse = removed.filter(({ name }) => used.has(name));
  const awaited = inUse.length > 0 ? added.filter(({ name }) => needed.has(name)) : [];
  const early = awaited.filter((range) => !clashes(range));
  const late = awaited.some(clashes) ? inUse.filter((range) => !clashes(range)) : [];
  return moves(
    early,
    removed.filter((range) => !late.includes(range)),
    added.filter((range) => !early.includes(range)),
    late,
  );
}

/** Notes in `steps` the step that adds or removes each range. */
function* walkRanges(
  { subnet, stored, wanted, foreign }: RangeEdit,
  moves: Move[],
  steps: Map<Range | undefined, StepId>,
): Findings {
  const present = new Set(stored);
  const stops = moves.map(({ verb, ranges }, index): Stop => {
    const name = index < 2 ? verb : `${verb} more`;
    for (const range of ranges) {
      steps.set(range, index < moves.length - 1 ? stopOf(subnet, RANGES, name) : stepOf(subnet, RANGES));
      if (!present.delete(range)) present.add(range);
    }
    // The wanted ranges come first, so that a reference by position finds the one that it means.
    const list = [...new Set([...wanted.filter((range) => present.has(range)), ...present, ...foreign])];
    return {
      name,
      says: `${verb} ${labelRanges(ranges)} ${verb === "add" ? "to" : "from"} ${label(subnet)}`,
      why: index > 0 ? "Google cannot add and remove ranges in one request." : undefined,
      values: { [RANGES]: list.map(({ block }) => block), ...(list.length === 0 && { [SEND_EMPTY]: true }) },
    };
  });
  const { says, why } = stops.pop() as Stop;
  yield* walk(subnet, {
    paths: [RANGES],
    stops,
    end: { says, why, until: [{ at: subnet.address, op: "pin", path: RANGES }] },
  });
}

/** A range is added before anything takes it up, and removed after the last user has left. */
function* orderUsers(
  changes: Changes,
  { subnet, added, removed }: RangeEdit,
  steps: Map<Range | undefined, StepId>,
): Findings {
  const stepFor = (ranges: Range[], { name }: RangeUse): StepId | undefined => {
    const range = ranges.find((one) => one.name === name);
    return range && steps.get(range);
  };
  const pathOf = ({ path }: RangeUse): string =>
    path.startsWith(ADDITIONAL_RANGES) ? ADDITIONAL_RANGES : topOf(path);
  for (const use of usesOf(changes, subnet, "after")) {
    const [add, { user }] = [stepFor(added, use), use];
    // One that keeps a range which is made anew has been refused.
    if (!add || (stays(user) && stepFor(removed, use))) continue;
    yield notAfter(add, startOf(user, pathOf(use)));
    // A user may name both the subnetwork and the range by plain strings, which give Terraform no order.
    if (comes(user) || !dependsOn(user, subnet))
      yield amendment(user, [{ at: user.address, op: "follow", first: subnet.address }]);
  }
  for (const use of usesOf(changes, subnet, "before")) {
    const remove = stepFor(removed, use);
    const why = "Terraform updates a subnetwork before its users, and Google keeps a range that is in use.";
    if (remove) yield runsBefore(stepOf(use.user, pathOf(use)), remove, why);
  }
}
