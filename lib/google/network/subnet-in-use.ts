import { listed } from "../../core/words";
import { refusal, type Rule } from "../../core/findings";
import { label, replacementCause } from "../label";
import { SUBNETWORK } from "../types";

/** Terraform would replace what runs in the subnetwork first, or Google would refuse the delete. */
export const subnetInUse: Rule = {
  id: "subnet-in-use",
  consentable: true,
  *find(changes) {
    for (const subnet of changes.ofType(SUBNETWORK).filter(({ action }) => action === "replace")) {
      const users = changes
        .usersOf(subnet, "before")
        .map(({ from }) => from)
        .filter(({ action, type }) => action !== "delete" && !type.includes("_iam_"));
      if (users.length === 0) continue;
      const widen = subnet.replacedBy.includes("ip_cidr_range")
        ? " A primary range can only grow to one that contains it."
        : "";
      yield refusal(
        subnet,
        `${replacementCause(subnet)} would delete ${label(subnet)} from under ${listed(users.map((user) => label(user)))}.`,
        `Add a second subnetwork, move them to it, then delete this one.${widen}`,
      );
    }
  },
};
