import { type Change, goes } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Findings, refusal, type Rule } from "../../core/findings";
import { textAt } from "../../core/value";
import { listed } from "../../core/words";
import { label, replacementCause } from "../label";
import { SUBNETWORK } from "../types";
import { overlappingAllocations } from "./address-space";

/** Terraform would replace what runs in the subnetwork first, or Google would refuse the delete. */
export const subnetInUse: Rule = {
  id: "subnet-in-use",
  consentable: true,
  *find(changes) {
    for (const subnet of changes.ofType(SUBNETWORK).filter(goes))
      yield* subnet.action === "replace" ? replaced(changes, subnet) : succeeded(changes, subnet);
  },
};

/** What is in a subnetwork now, and is to exist afterwards. */
function usersOf(changes: Changes, subnet: Change): Change[] {
  return changes
    .usersOf(subnet, "before")
    .map(({ from }) => from)
    .filter(({ action, type }) => action !== "delete" && !type.includes("_iam_"));
}

const labels = (users: Change[]): string => listed(users.map((user) => label(user)));

function* replaced(changes: Changes, subnet: Change): Findings {
  const users = usersOf(changes, subnet);
  if (users.length === 0) return;
  const widen = subnet.replacedBy.includes("ip_cidr_range")
    ? " A primary range can only grow to one that contains it."
    : "";
  yield refusal(
    subnet,
    `${replacementCause(subnet)} would delete ${label(subnet)} from under ${labels(users)}.`,
    `Add a second subnetwork, move them to it, then delete this one.${widen}`,
  );
}

/** A new block takes over a deleted one's users and its addresses. Terraform has no order for that, so no consent helps. */
function* succeeded(changes: Changes, subnet: Change): Findings {
  const rivals = changes
    .fact(overlappingAllocations)
    .filter((pair) => pair.some((one) => one.subnet === subnet))
    .flat()
    .filter((one) => one.subnet.action === "create");
  for (const { subnet: heir, text } of rivals) {
    const moving = usersOf(changes, subnet).filter((user) =>
      changes.usersOf(heir, "after").some(({ from }) => from === user),
    );
    if (moving.length === 0) continue;
    const breaks = `${label(heir, textAt(heir.after, "name"))} cannot have ${text} until ${label(subnet)} is deleted, and that cannot be deleted from under ${labels(moving)}.`;
    const instead = `Google cannot rename a subnetwork. Keep its name, and move ${subnet.address} to its new address with moveFromId or a moved block. Or give the new one ranges that are free.`;
    yield { ...refusal(subnet, breaks, instead), consents: [] };
    return;
  }
}
