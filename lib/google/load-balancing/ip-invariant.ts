import { type Change, goes, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Invariant, refusal, type Remark, warning } from "../../core/findings";
import { textAt } from "../../core/value";
import { label, replacementCause } from "../label";
import { namesakes } from "../replacing/identity";
import { ADDRESSES, FORWARDING_RULES } from "../types";
import { holderOf, ipOf, isInternal, obstacleTo, rulesOn, wishOf } from "./ips";

/** A forwarding rule or a reserved address that is there before and after keeps its IP, unless the config names another. */
export const ipInvariant: Invariant = {
  id: "keep-ip",
  consentable: true,
  *check(apply, edit) {
    const types = [...FORWARDING_RULES, ...ADDRESSES];
    const heirs = new Map([...namesakes(edit, types)].map(([wanted, old]) => [old.address, wanted]));
    for (const old of apply.ofType(...types).filter(goes)) {
      const [heir, ip] = [heirs.get(old.address) ?? (old.after && old), ipOf(old)];
      if (!heir || ip === undefined) continue;
      yield* ADDRESSES.includes(old.type)
        ? checkAddress(apply, old, heir, ip)
        : checkRule(apply, old, heir, ip);
    }
  },
};

function* checkAddress(apply: Changes, old: Change, heir: Change, ip: string): Iterable<Remark> {
  // Its create failed, and nothing has come to rely on it.
  if (old.tainted && rulesOn(apply, old).length === 0) return;
  const isPrivate = textAt(old.before, "address_type") === "INTERNAL";
  const wanted = heir.after?.address ?? "";
  // A public IP goes back to Google's pool, and cannot be asked for again.
  if (typeof wanted === "string" && wanted !== "" && (wanted !== ip || isPrivate)) return;
  const undo = old.tainted
    ? 'Run "terraform untaint" on it'
    : `Put ${old.replacedBy.join(" and ") || "its address in the config"} back`;
  yield refusal(
    old,
    `${replacementCause(old)} would delete ${label(old)}, and release the IP ${ip}.`,
    `${undo}, or add a second address, move the clients to its IP, then delete this one.`,
  );
}

function* checkRule(apply: Changes, rule: Change, heir: Change, ip: string): Iterable<Remark> {
  const [wish, holder] = [wishOf(apply, rule, ip, heir), holderOf(apply, rule)];
  if (wish === "another IP" || (holder && stays(holder) && wish !== "nothing")) return;
  // An address that is replaced answers for its own IP, and one that only has a name is reserved elsewhere.
  if (wish === "its address" && holder?.action !== "create") return;
  // A private IP can be asked for again, unless an address is racing for it.
  const isFree = isInternal(rule.before) && holder?.action !== "create";
  if (wish === "the same IP" && isFree && !obstacleTo(rule, ip)) return;
  if (wish === "the same IP" && !holder) {
    // A phase has looked for the reservation.
    if (apply.context.isPhase ?? apply.context.time?.clocks?.[`${rule.address} holds ${ip}`]) return;
    if (!apply.context.time?.clocks) {
      yield warning(
        rule,
        `${label(rule)} is replaced, and no address in this state has its IP ${ip}. Unless that is reserved elsewhere it is released, and the create fails.`,
      );
      return;
    }
  }
  const obstacle = obstacleTo(rule, ip);
  yield refusal(
    rule,
    `${label(rule)} would be replaced and lose the IP ${ip}${obstacle ? `, which ${obstacle}` : ""}.`,
    obstacle
      ? "Add a second rule with the new settings, move the clients to its IP, then delete this one."
      : "Reserve the IP with an address resource in an apply of its own, and set ip_address to it.",
  );
}
