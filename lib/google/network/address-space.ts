import { type Change, stays } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { type Cidr, parseCidr } from "../../core/cidr";
import { lastName, textAt } from "../../core/value";
import { SUBNETWORK } from "../types";
import { type Range, rangeEdits, secondaryRangesIn } from "./ranges";

/** A primary or secondary range's place in its network. */
export interface Allocation {
  readonly subnet: Change;
  /** Absent for the primary range. */
  readonly range?: Range;
  readonly cidr: Cidr;
  readonly text: string;
  readonly fate: "stays" | "comes" | "goes";
}

/** Every two ranges of one network that overlap, of which at least one is new. */
export function overlappingAllocations(changes: Changes): [Allocation, Allocation][] {
  const edited = new Map(rangeEdits(changes).map((edit) => [edit.subnet, edit]));
  const isNew = (subnet: Change): boolean =>
    (edited.get(subnet)?.added.length ?? 0) > 0 ||
    textAt(subnet.before, "ip_cidr_range") !== textAt(subnet.after, "ip_cidr_range") ||
    !stays(subnet);
  if (!changes.ofType(SUBNETWORK).some(isNew)) return [];

  const networks = new Map<unknown, Allocation[]>();
  for (const subnet of changes.ofType(SUBNETWORK)) {
    const note = (side: Side, fate: Allocation["fate"], range?: Range): void => {
      const text = range ? range.cidr : textAt(subnet[side], "ip_cidr_range");
      const cidr = text === undefined ? undefined : parseCidr(text);
      const network = changes.targets(subnet, side, "network")[0] ?? networkName(subnet, side);
      if (!text || !cidr || !network) return;
      if (!networks.has(network)) networks.set(network, []);
      networks.get(network)?.push({ subnet, range, cidr, text, fate });
    };
    const edit = edited.get(subnet);
    if (edit) {
      note(
        "after",
        textAt(subnet.before, "ip_cidr_range") === textAt(subnet.after, "ip_cidr_range") ? "stays" : "comes",
      );
      const added = new Set(edit.added);
      for (const range of [...edit.wanted, ...edit.foreign])
        note("after", added.has(range) ? "comes" : "stays", range);
      for (const range of edit.removed) note("before", "goes", range);
    } else {
      for (const range of [undefined, ...secondaryRangesIn(subnet.before)]) note("before", "goes", range);
      for (const range of [undefined, ...secondaryRangesIn(subnet.after)]) note("after", "comes", range);
    }
  }
  return [...networks.values()]
    .flatMap(overlapsAmong)
    .filter((pair) => pair.some(({ fate }) => fate === "comes"));
}

/** For a network that is not in the stack. */
function networkName(subnet: Change, side: Side): string | undefined {
  const link = textAt(subnet[side], "network");
  return link && lastName(link);
}

/** Two CIDR blocks are either apart or one inside the other, so one pass in order finds every overlap. */
function overlapsAmong(allocations: Allocation[]): [Allocation, Allocation][] {
  const pairs: [Allocation, Allocation][] = [];
  let open: Allocation[] = [];
  for (const allocation of allocations.sort((a, b) => Number(a.cidr.first - b.cidr.first))) {
    open = open.filter(({ cidr }) => cidr.last >= allocation.cidr.first);
    for (const other of open)
      if (!elsewhere(other.subnet, allocation.subnet)) pairs.push([other, allocation]);
    open.push(allocation);
  }
  return pairs;
}

/** Networks outside the stack are told apart by name, and two projects may each have one of that name. */
function elsewhere(a: Change, b: Change): boolean {
  const [one, other] = [a, b].map(
    ({ before, after }) => textAt(after, "project") ?? textAt(before, "project"),
  );
  return one !== undefined && other !== undefined && one !== other;
}
