import { blockOf } from "../../core/address";
import { type Change, comes, copyOf, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import {
  amendment,
  type Finding,
  type Normaliser,
  refusal,
  revision,
  runsBefore,
  step,
  stepOf,
} from "../../core/findings";
import { Reference } from "../../core/step";
import { Unknown } from "../../core/value";
import { listed } from "../../core/words";
import { label } from "../label";
import { ADDRESSES, FORWARDING_RULES } from "../types";
import { ipOf } from "./ips";

/** The provider takes any name or link in `ip_address`, and any value not known yet, to mean the IP that the rule has. */
export const addressChange: Normaliser = {
  id: "address-change",
  consentable: false,
  *normalise(changes) {
    for (const rule of changes.ofType(...FORWARDING_RULES).filter(({ before, after }) => before && after)) {
      const written = rule.written("ip_address") ?? null;
      if (written === ipOf(rule)) continue;
      const [address, ...others] = changes.named(written, "ip_address", rule, "after");
      if (!address || others.length > 0 || !ADDRESSES.includes(address.type)) continue;
      if (ipOf(address) === ipOf(rule) && address.action !== "replace") continue;
      const at = rule.address;
      const value = new Reference(address.address, "address");
      const fixes = {
        breaks: `${label(rule)} would keep the IP ${ipOf(rule) ?? ""}: the provider sees no change in a link to ${label(address)}.`,
        instead: `Set ip_address to ${address.address}.address.`,
      };
      if (stays(rule) || comes(address)) {
        const replacedBy = [...new Set([...rule.replacedBy, "ip_address"])];
        const after = { ...rule.after, ip_address: new Unknown([address.address]) };
        yield amendment(
          rule,
          [{ at, op: "set", path: "ip_address", value }],
          stays(rule) ? fixes : undefined,
        );
        yield revision(at, copyOf(rule, { action: "replace", replacedBy, after }));
      }
      if (address.action === "replace" && ipOf(address) === ipOf(rule))
        yield replaceTogether(changes, rule, address);
      else if (comes(address))
        yield runsBefore(
          stepOf(address),
          { at, action: "replace", path: "" },
          "The provider overlooks an IP that is not known yet.",
        );
    }
  },
};

/** The trigger replaces every instance of the rule's block, so it serves only if all of them are on that address. */
function replaceTogether(changes: Changes, rule: Change, address: Change): Finding {
  const { address: at } = rule;
  const bystanders = changes
    .ofType(rule.type)
    .filter((other) => blockOf(other.address) === blockOf(at) && other.before && other.after)
    .filter((other) => ipOf(other) !== ipOf(rule));
  if (bystanders.length === 0)
    return step(stepOf(address), { since: [{ at, op: "replaceWith", trigger: address.address }] });
  return refusal(
    address,
    `Google would refuse to delete ${label(address)} while ${label(rule)} uses it, and Terraform cannot replace that rule without ${listed(bystanders.map((other) => label(other)))}.`,
    "Add the new address beside it and point the rule at that, then delete this one in a later edit.",
  );
}
