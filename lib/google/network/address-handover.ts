import type { Change } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { refusal, type Rule, runsBefore, stepOf } from "../../core/findings";
import { type Path, textAt, topOf } from "../../core/value";
import { label } from "../label";
import { settingOf } from "../settings/values";
import { ADDRESSES } from "../types";

/** Where a resource takes an external IP for itself alone. Forwarding rules, which can share one, have their own rule. */
const HOLDERS: Record<string, Path[]> = {
  google_compute_instance: ["network_interface.access_config.nat_ip"],
  google_compute_router_nat: ["nat_ips"],
};

function ipsOf(changes: Changes, holder: Change, side: Side, path: Path): string[] {
  return settingOf(holder, side, path).flatMap((value) => {
    const address = changes
      .named(value, "address", holder, side)
      .find(({ type }) => ADDRESSES.includes(type));
    return textAt(address?.before, "address") ?? (typeof value === "string" ? value : []);
  });
}

/** Terraform edits two resources at once, and an IP is free only once the first has let it go (terraform-provider-google#1183). */
export const addressHandover: Rule = {
  id: "detach-before-delete",
  consentable: false,
  *find(changes) {
    const holders = changes.ofType(...Object.keys(HOLDERS));
    if (holders.every(({ action }) => action === "none")) return;
    const reserved = new Set(
      changes.ofType(...ADDRESSES).map((address) => textAt(address.before, "address")),
    );
    const holdings = holders.flatMap((holder) =>
      (HOLDERS[holder.type] ?? []).map((path) => {
        const [old = [], wanted = []] = (["before", "after"] as const).map((side) =>
          ipsOf(changes, holder, side, path).filter((ip) => reserved.has(ip)),
        );
        return { holder, path, old, wanted };
      }),
    );
    const givers = new Map(holdings.flatMap((one) => one.old.map((ip) => [ip, one] as const)));
    for (const { holder, path, old, wanted } of holdings) {
      for (const ip of wanted.filter((one) => !old.includes(one))) {
        const giver = givers.get(ip);
        if (!giver || giver.holder === holder) continue;
        if (!giver.wanted.includes(ip)) {
          yield runsBefore(
            stepOf(giver.holder, topOf(giver.path)),
            stepOf(holder, topOf(path)),
            "Its IP has to be free first.",
          );
        } else if (!giver.holder.declares(giver.path)) {
          yield refusal(
            holder,
            `Google would refuse the IP ${ip} to ${label(holder)}: leaving ${giver.path} out does not take it from ${label(giver.holder)}.`,
            `Give ${label(giver.holder)} another IP, or remove the block that holds this one.`,
          );
        }
      }
    }
  },
};
