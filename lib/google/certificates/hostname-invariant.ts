import { type Change, comes, goes, stays } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { groupBy } from "../../core/collections";
import { type Harm, type Invariant, type Objection, type Remark, warning } from "../../core/findings";
import type { PlanTimeCondition } from "../../core/step";
import { listed } from "../../core/words";
import { label } from "../label";
import { type Named, without } from "../references";
import { CERTIFICATES, FORWARDING_RULES, MAP_ENTRY } from "../types";
import { hostnamesOf, isServing, issued, mayHaveBeenIssued } from "./certificates";
import { frontEnds } from "./front-ends";
import { COVERAGE, explainLoss } from "./lost-hostnames";
import {
  covering,
  narrowed,
  type Offer,
  offersOf,
  picker,
  servedBy,
  switchesMap,
  TLS_PROXIES,
  workingOffers,
} from "./serving";
import { isFor, unseenPathOf } from "./unseen-hostnames";

/** A hostname that a front end serves is served throughout, unless that front end is removed. */
export const hostnameInvariant: Invariant = {
  id: COVERAGE,
  consentable: true,
  *check(apply, edit) {
    const parts = apply.ofType(...FORWARDING_RULES, ...TLS_PROXIES, ...CERTIFICATES, MAP_ENTRY);
    if (parts.every(({ action, unseen }) => action === "none" && unseen.length === 0)) return;
    for (const [proxy, next] of frontEnds(apply, edit)) yield* new FrontEnd(apply, edit, proxy, next).check();
  },
};

function unreadIn(offer: Offer | undefined, side: Side): Named[] {
  return offer?.certificates.filter(({ target }) => !target || !hostnamesOf(target, side)) ?? [];
}

/** One apply, as clients see it who meet `proxy` before it and `next` after it. */
class FrontEnd {
  private readonly old: Offer[];
  private readonly wanted: Offer[] | undefined;
  private readonly working: Set<Change | undefined>;

  constructor(
    private readonly apply: Changes,
    private readonly edit: Changes,
    private readonly proxy: Change,
    private readonly next: Change,
  ) {
    this.old = workingOffers(apply, proxy);
    this.wanted = offersOf(apply, next, "after");
    this.working = new Set(this.old.flatMap(({ certificates }) => certificates.map(({ target }) => target)));
  }

  *check(): Iterable<Remark> {
    const { apply, proxy, next, old, wanted } = this;
    yield* this.checkUnread();
    if (!wanted) return;
    const ready = narrowed(wanted, ({ target }) => !target || this.isReady(target));
    const pickReady = picker(ready);
    // Terraform deletes entries first, and nothing makes a proxy wait for new ones.
    const moments = [
      { side: "before", pick: picker(old.filter(({ entry }) => !entry || !goes(entry))) },
      { side: "after", pick: picker(ready.filter(({ entry }) => !entry || stays(entry))) },
      { side: "after", pick: pickReady },
    ] as const;
    const [lost, doubtful]: [[string, Offer][], string[]] = [[], []];
    for (const [hostname, offer] of servedBy(apply, proxy)) {
      const failing = moments.filter(
        ({ side, pick }) => covering(pick(hostname), hostname, side).length === 0,
      );
      const unread = failing.map(({ side, pick }) => unreadIn(pick(hostname), side));
      const condition = conditionFor(hostname, pickReady(hostname));
      const isAsBefore = (item: Named): boolean =>
        covering(offer, hostname, "before").length === 0 &&
        without([item], offer.certificates).length === 0 &&
        !(item.target && comes(item.target));
      if (unread.some(({ length }) => length === 0)) lost.push([hostname, offer]);
      else if (condition) yield { ...this.refuse(explainLoss(apply, next, hostname)), unless: [condition] };
      else if (!unread.flat().every(isAsBefore)) doubtful.push(hostname);
    }
    if (doubtful.length > 0) yield this.doubt(listed(doubtful));
    if (lost.length > 0) yield* this.refuseLost(lost, wanted);
  }

  private isReady(certificate: Change): boolean {
    return (
      (stays(certificate) && this.working.has(certificate)) || isServing(this.apply, certificate, "after")
    );
  }

  /** Maps and certificates that are outside the stack serve hostnames that nobody can list. */
  private *checkUnread(): Iterable<Remark> {
    const { apply, proxy, next, old, wanted } = this;
    const unread = old.flatMap((offer) => (offer.hostname ? [] : unreadIn(offer, "before")));
    if (!switchesMap(apply, { proxy, next })) {
      const kept = wanted?.flatMap(({ certificates }) => certificates) ?? [];
      if (without(unread, kept).length > 0) yield this.doubt("the hostnames of a certificate that goes");
    } else if (!wanted || !offersOf(apply, proxy, "before") || unread.length > 0) {
      yield this.refuse({
        rule: COVERAGE,
        breaks: `It is not certain that ${label(next)} would still serve every hostname: ${wanted ? "what serves them now" : "the new map"} is not in this stack, or not readable from it.`,
        instead: "Check that each hostname has an active certificate on the new side, then consent.",
      });
    }
  }

  private *refuseLost(lost: [string, Offer][], wanted: Offer[]): Iterable<Remark> {
    const { apply, edit, next } = this;
    const [pick, pickAtEnd] = [
      picker(wanted),
      picker(offersOf(edit, edit.at(next.address) ?? next, "after") ?? []),
    ];
    const causeOf = ([hostname, { entry }]: [string, Offer]): Change | undefined => {
      if (entry && goes(entry) && covering(pickAtEnd(hostname), hostname, "after").length > 0) return entry;
      return covering(pick(hostname), hostname, "after").find((one) => !this.isReady(one));
    };
    for (const [cause, group] of groupBy(lost, causeOf)) {
      const harm = explainLoss(apply, next, listed(group.map(([hostname]) => hostname)), cause);
      const objection = this.refuse(harm, cause?.type === MAP_ENTRY ? cause.address : undefined);
      const serving = [...new Set(group.flatMap(([hostname, offer]) => covering(offer, hostname, "before")))];
      // A plan cannot look at a certificate that it takes away.
      const isDoubtful =
        serving.length > 0 && serving.every((one) => stays(one) && mayHaveBeenIssued(apply, one));
      const unless = serving
        .map((one) => issued(one))
        .map(({ at, path, equals }): PlanTimeCondition => ({ at, that: "unready", path, equals }));
      yield isDoubtful ? { ...objection, unless } : objection;
    }
  }

  private refuse(harm: Required<Harm>, where?: string): Objection {
    const { apply, proxy, next } = this;
    const at = next.declaredAt ?? next.address;
    // One phase's plan does not show that a later one makes the entry again.
    const entries = apply.context.isPhase ? apply.ofType(MAP_ENTRY).filter(goes) : [];
    const consents = [
      { at: where ?? at, rule: harm.rule },
      ...[at, proxy.address].map((one) => ({ at: one, rule: COVERAGE })),
      ...entries.map(({ address }) => ({ at: address, rule: "certificate-map" })),
    ];
    return { kind: "refusal", at: where ?? at, ...harm, consents };
  }

  private doubt(names: string): Remark {
    const says = `It cannot be told whether ${label(this.next)} still serves ${names}: a certificate is outside this stack, or not known before the apply.`;
    return warning(this.next, says);
  }
}

/** What a plan has to show, where a hostname rests on one certificate that only a plan can read. */
function conditionFor(hostname: string, offer: Offer | undefined): PlanTimeCondition | undefined {
  const known = covering(offer, hostname, "after");
  const [certificate, ...others] =
    known.length > 0 ? known : unreadIn(offer, "after").map(({ target }) => target);
  const path = certificate && unseenPathOf(certificate);
  const isAlone = others.every((other) => known.length > 0 && other && unseenPathOf(other));
  return path && isAlone ? isFor(certificate, path, hostname) : undefined;
}
