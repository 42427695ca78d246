import { type Change, comes, dependsOn, goes } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Findings, runsBefore, step, stepOf } from "../../core/findings";
import { type Attributes, lastName, textAt, textsAt } from "../../core/value";
import { label } from "../label";
import { ADDRESSES, FORWARDING_RULES } from "../types";
import { parsePorts } from "./forwarding-rule-limits";
import { ipOf, isInternal, rulesOn, wishOf, withIp } from "./ips";

/** What has to wait until a rule has given up its IP. */
export function* handOverIps(changes: Changes): Findings {
  yield* toNewRules(changes);
  for (const address of changes.ofType(...ADDRESSES).filter(goes)) {
    // Terraform orders two deletes by the state, which loses the link while a phase holds the rule.
    const isRacing = (rule: Change): boolean =>
      rule.action === "replace" ? namesAnother(changes, rule) : goes(rule) && !dependsOn(rule, address);
    for (const rule of rulesOn(changes, address).filter(isRacing))
      yield runsBefore(stepOf(rule), stepOf(address), "Google deletes nothing that is in use.");
  }
}

function namesAnother(changes: Changes, rule: Change): boolean {
  return wishOf(changes, rule, ipOf(rule) ?? "") === "another IP";
}

/** Two rules cannot share an IP and a port, and Terraform races a create with a delete at another address. */
function* toNewRules(changes: Changes): Findings {
  for (const rule of changes.ofType(...FORWARDING_RULES).filter(comes)) {
    const [address] = changes.targets(rule, "after", "ip_address");
    const ip = address ? ipOf(address) : textAt(rule.after, "ip_address");
    if (ip === undefined) continue;
    for (const old of withIp(changes, ip, [rule.type])) {
      const leaves = old !== rule && goes(old) && (!old.after || namesAnother(changes, old));
      if (!leaves || !clashes(old, rule)) continue;
      yield step(stepOf(old), { interrupts: `Traffic to ${ip} pauses until ${label(rule)} is up.` });
      yield runsBefore(stepOf(old), stepOf(rule), `${label(old)} has to give up ${ip} first.`);
    }
  }
}

/** An internal IP is shared only if it was reserved for that, so any two rules of a subnetwork are kept apart. */
function clashes({ before: old }: Change, { after: fresh }: Change): boolean {
  const agree = (name: string): boolean =>
    new Set([old, fresh].flatMap((rule) => textsAt(rule, name)).map(lastName)).size <= 1;
  if (isInternal(old)) return agree("subnetwork");
  const wanted = portsOf(fresh);
  return (
    agree("ip_protocol") && portsOf(old).some((a) => wanted.some((b) => a.from <= b.to && b.from <= a.to))
  );
}

function portsOf(rule: Attributes | undefined): { from: number; to: number }[] {
  const spans = ["ports", "port_range"]
    .flatMap((name) => textsAt(rule, name))
    .flatMap((text) => parsePorts(text) ?? []);
  return spans.length > 0 ? spans : [{ from: 0, to: Infinity }];
}
