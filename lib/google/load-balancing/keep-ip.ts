import { type Change, copyOf, notReplacedBy, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import {
  amendment,
  assuming,
  type Finding,
  type Normaliser,
  type Revision,
  revision,
  runsBefore,
  step,
  stepOf,
} from "../../core/findings";
import { type Edit, idOf, type StepId } from "../../core/step";
import { textAt } from "../../core/value";
import { stopOf } from "../../core/walk";
import { label } from "../label";
import { FORWARDING_RULES } from "../types";
import { handOverIps } from "./ip-handover";
import { holderOf, ipOf, isInternal, obstacleTo, wishOf } from "./ips";
import { isReservation, keeping, leftFor, reserving } from "./reservation";

const WHY = "An ephemeral IP is released with its rule, even by the apply that reserves it.";

/** An ephemeral IP is released with its forwarding rule, so it is reserved before the rule is replaced. */
export const keepIp: Normaliser = {
  id: "keep-ip",
  consentable: true,
  phasedBy: ({ type, action }) =>
    FORWARDING_RULES.includes(type) && action === "replace" ? ["ip_address"] : [],
  *normalise(changes) {
    for (const rule of changes.ofType(...FORWARDING_RULES)) if (rule.after) yield* keep(changes, rule);
    yield* handOverIps(changes);
  },
};

/** The clock that shows that a phase has looked for a rule's reservation. The state has none that is somebody else's. */
const clockOf = (rule: Change): string => `${rule.address} holds `;

function* keep(changes: Changes, planned: Change): Iterable<Finding | Revision> {
  const { clocks } = changes.context.time ?? {};
  const clock = Object.keys(clocks ?? {}).find((name) => name.startsWith(clockOf(planned)));
  const noted = clock?.slice(clockOf(planned).length);
  const holder = planned.before ? holderOf(changes, planned) : leftFor(changes, planned, noted);
  const ours = holder && isReservation(holder) ? holder : undefined;
  const ip = ipOf(planned) ?? (ours && ipOf(ours)) ?? noted;
  if (ip === undefined) return;
  // A rule that was made with an IP has no version, though its config may.
  const hasOwnVersion = textAt(planned.after, "ip_version") === (ip.includes(":") ? "IPV6" : "IPV4");
  const rule =
    ours && hasOwnVersion && !planned.before?.ip_version ? notReplacedBy(planned, "ip_version") : planned;
  const wish = stays(rule) ? "nothing" : wishOf(changes, rule, ip);
  const replace = rule.action === "replace" ? stepOf(rule) : undefined;
  if (replace) yield step(replace, { interrupts: `Traffic to ${ip} pauses until the new rule is up.` });
  // The user reserves it in the same edit.
  if (replace && holder?.action === "create") yield runsBefore(stepOf(holder), replace, WHY);
  if (wish === "another IP" || (wish === "its address" && !ours) || (stays(rule) && !ours)) return;
  if ((replace && obstacleTo(rule, ip)) ?? (holder && !ours && !holder.after)) return;
  // A private IP that is free can simply be asked for. Where no phase can look, a public one is the user's word.
  if (wish === "the same IP" && !ours && (holder ?? (isInternal(rule.before) || !clocks))) return;

  const edits = usingIp(rule, ip);
  // A phase has looked, and left no address of ours, so the IP is reserved elsewhere.
  const isReserved = noted === ip;
  const reservation: Edit[] = ours
    ? keeping(changes, rule, ours)
    : holder || !rule.before || isReserved
      ? []
      : [reserving(changes, rule, ip)];
  const at = reservation[0]?.at ?? holder?.address;
  // These links are plain text, and a destroy would race their ends.
  const subnets =
    reservation.length > 0
      ? changes.targets(ours ?? rule, "before", "subnetwork").filter(({ after }) => after)
      : [];
  if (at)
    edits.push(
      { at: rule.address, op: "follow", first: at },
      ...subnets.map(({ address: first }): Edit => ({ at, op: "follow", first })),
    );
  const fixes = {
    breaks: `${label(rule)} would lose the IP ${ip}.`,
    instead: `Set its ip_address to ${at ?? ""}.address.`,
  };
  yield amendment(rule, [...reservation, ...edits], holder && !ours ? fixes : undefined);
  yield revision(
    rule.address,
    copyOf(rule, {
      after: { ...rule.after, ip_address: ip, ip_version: stays(rule) ? rule.before?.ip_version : null },
    }),
  );
  if (ours)
    yield revision(
      ours.address,
      ours.tainted ? undefined : copyOf(ours, { action: "none", after: ours.before }),
    );
  if (replace && !holder) yield* reserveFirst(rule, replace, ip, isReserved);
}

function* reserveFirst(rule: Change, replace: StepId, ip: string, isDone: boolean): Iterable<Finding> {
  const reserve = stopOf(rule, "ip_address", "reserve");
  const clock = {
    clock: clockOf(rule) + ip,
    minutes: 0,
    startedBy: isDone ? undefined : idOf(reserve),
    // Nobody waits for it, so it is never shown.
    says: "",
    todo: "",
  };
  yield step(replace, { waits: [clock] });
  if (isDone) return;
  yield step(reserve, { says: `reserve the IP ${ip} of ${label(rule)}` });
  yield runsBefore(reserve, replace, WHY);
  yield assuming({
    at: rule.address,
    that: "hasOnly",
    placedBy: textAt(rule.before, "region") ? "region" : undefined,
    path: "ip_address",
    values: [ip],
    otherwise: "has another IP than the state says",
  });
}

function usingIp({ address: at, after }: Change, ip: string): Edit[] {
  const edits: Edit[] = [{ at, op: "set", path: "ip_address", value: ip }];
  // Google takes either an IP or a version. The old rule still has its version, and dropping that would replace it.
  const version: Edit[] = [
    { at, op: "set", path: "ip_version", value: null },
    { at, op: "freeze", path: "ip_version" },
  ];
  return after?.ip_version ? [...edits, ...version] : edits;
}
