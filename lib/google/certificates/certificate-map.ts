import { type Change, comes, differs, goes, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { groupBy } from "../../core/collections";
import { type Findings, notAfter, type Rule, runsBefore, startOf, step, stepOf } from "../../core/findings";
import { idOf, LONG_AGO, type StepId } from "../../core/step";
import { textAt } from "../../core/value";
import { label } from "../label";
import { without } from "../references";
import { CLASSIC_MANAGED, MAP_ENTRY } from "../types";
import { isManaged, isServing, issued, needsTraffic } from "./certificates";
import { rulesOf, type Succession, successions } from "./front-ends";
import {
  covering,
  directOf,
  MAP_ATTRIBUTE,
  mapOf,
  offersOf,
  picker,
  servedBy,
  switchesMap,
  TLS_PROXIES,
} from "./serving";
import { isWaived, spreadSoak, untilEntryActive, untilIssued } from "./waits";

const DIRECT = "ssl_certificates";

/** The provider clears a proxy's certificates before it sets the map, and Google refuses a proxy with neither. */
export const certificateMap: Rule = {
  id: "certificate-map",
  consentable: true,
  phasedBy: (change) =>
    TLS_PROXIES.includes(change.type) && change.declares(MAP_ATTRIBUTE) ? [MAP_ATTRIBUTE] : [],
  *find(changes) {
    const entriesChange = changes.ofType(MAP_ENTRY).some(({ action }) => action !== "none");
    for (const handover of changes.fact(successions)) {
      const { proxy, gates } = handover;
      const switched = switchesMap(changes, handover);
      const own = switched && gates.length === 0 ? stepOf(proxy, MAP_ATTRIBUTE) : undefined;
      if (own) yield* switchMap(changes, proxy);
      if (switched || entriesChange)
        yield* awaitEntries(changes, handover, switched ? (own ? [own] : gates) : undefined);
      if (mapOf(changes, handover.next, "after") && (own ?? !switched))
        yield* detachCertificates(changes, handover, own);
    }
    yield* keepEntries(changes);
    yield* announceLastCertificates(changes);
  },
};

function* switchMap(changes: Changes, proxy: Change): Findings {
  const [old, wanted] = [mapOf(changes, proxy, "before"), mapOf(changes, proxy, "after")];
  const name = (map: Change | undefined): string => (map ? label(map) : "the certificate map");
  const id = stepOf(proxy, MAP_ATTRIBUTE);
  if (wanted) {
    yield step(id, { says: `attach ${name(wanted.target)} to ${label(proxy)}` });
    return;
  }
  yield step(id, { says: `detach ${name(old?.target)} from ${label(proxy)}` });
  yield step(stepOf(proxy, DIRECT), { says: `attach the certificates to ${label(proxy)}` });
  yield notAfter(stepOf(proxy, DIRECT), id);
}

/** What takes over a hostname has to be active before the steps that `switches` to its map, or its old entry goes. */
function* awaitEntries(
  changes: Changes,
  { proxy, next }: Succession,
  switches: StepId[] | undefined,
): Findings {
  const offers = offersOf(changes, next, "after") ?? [];
  const pick = picker(offers);
  for (const [hostname, old] of servedBy(changes, proxy)) {
    const offer = pick(hostname);
    if (!offer?.entry || (!switches && (offer.hostname === old.hostname || old.entry?.action === "none")))
      continue;
    // An entry that is replaced cannot take over from itself, and is left to the invariant.
    if (!switches && offer.entry === old.entry) continue;
    const usable = covering(offer, hostname, "after").filter((one) => !switches || !needsTraffic(one));
    const certificate = usable.find((one) => !isManaged(one) || issued(one).met) ?? usable[0];
    const waiting = switches ?? (old.entry ? [startOf(old.entry, "certificates")] : []);
    if (!certificate || isWaived(changes, certificate, offer.entry)) continue;
    for (const id of waiting) yield* awaitActive(changes, certificate, offer.entry, id);
  }
  // certificate-manager/docs/certificate-selection-logic.
  const hasDefault = (list = offers): boolean => list.some(({ hostname }) => hostname === undefined);
  if (
    !mapOf(changes, next, "after")?.target ||
    hasDefault() ||
    !hasDefault(offersOf(changes, proxy, "before") ?? [])
  )
    return;
  const primary = offersOf(changes, proxy, "before")?.find(({ hostname }) => hostname === undefined)?.entry;
  for (const id of switches ?? (primary ? [stepOf(primary)] : []))
    yield step(id, {
      interrupts: `Clients that send no SNI get no certificate from ${label(next)} after this: its map has no entry with the matcher PRIMARY.`,
    });
}

function* awaitActive(changes: Changes, certificate: Change, entry: Change, waiting: StepId): Findings {
  const issue = isManaged(certificate) ? [untilIssued(changes, certificate, entry)] : [];
  yield step(waiting, { waits: [...issue, untilEntryActive(entry)] });
  const why = "What takes over a hostname in a map has to be active first.";
  if (comes(certificate)) yield runsBefore(stepOf(certificate), waiting, why);
  if (comes(entry) || (entry.action === "update" && differs(entry, "certificates")))
    yield runsBefore(stepOf(entry, "certificates"), waiting, why);
}

function* detachCertificates(
  changes: Changes,
  { proxy, next, gates }: Succession,
  attach: StepId | undefined,
): Findings {
  const [old, wanted] = [directOf(changes, proxy, "before"), directOf(changes, next, "after")];
  // A certificate that is replaced has to be behind the map by then, as no twin is issued there.
  const isReplaced = old.some(({ target }) => target?.action === "replace");
  const isDropped = without(old, wanted).length > 0;
  if (!isDropped && !(attach && isReplaced)) return;
  const clock = { clock: `${proxy.address} map`, startedBy: attach && idOf(attach) };
  const waits = spreadSoak(changes, proxy, "the map", clock);
  for (const gate of gates) yield step(gate, { waits });
  if (gates.length > 0) return;
  const why = attach
    ? "The provider clears them before it sets the map, and Google refuses a proxy with neither."
    : "They are the way back.";
  yield step(startOf(proxy, DIRECT), { why, waits });
  if (isDropped)
    yield step(stepOf(proxy, DIRECT), { says: `detach the old certificates from ${label(proxy)}` });
  if (attach) yield runsBefore(attach, startOf(proxy, DIRECT));
}

/** No reference leads from a proxy to its map's entries, so Terraform would delete them while the map still serves. */
function* keepEntries(changes: Changes): Findings {
  const going = changes.ofType(MAP_ENTRY).filter(goes);
  const keyOf = (entry: Change, side: "before" | "after"): string =>
    `${changes.targets(entry, side, "map")[0]?.address ?? ""} ${textAt(entry[side], "hostname") ?? ""}`;
  const coming = groupBy(changes.ofType(MAP_ENTRY).filter(comes), (entry) => keyOf(entry, "after"));
  for (const [map, entries] of groupBy(going, (entry) => changes.targets(entry, "before", "map")[0])) {
    if (!map) continue;
    const steps = entries.map((entry) => stepOf(entry));
    for (const entry of entries) {
      for (const heir of coming.get(keyOf(entry, "before")) ?? [])
        if (heir !== entry)
          yield runsBefore(stepOf(entry), stepOf(heir), "A map has one entry for a hostname.");
    }
    for (const proxy of changes.ofType(...TLS_PROXIES).filter(({ before }) => before)) {
      const serves = mapOf(changes, proxy, "before")?.target === map;
      const leaves = serves && (!proxy.after || switchesMap(changes, { proxy, next: proxy }));
      const detach = leaves ? stepOf(proxy, MAP_ATTRIBUTE) : undefined;
      // Once the map is detached, only the clock shows which proxy it has left.
      const clock = {
        clock: `${proxy.address} left ${map.address}`,
        startedBy: detach && idOf(detach),
        since: LONG_AGO,
      };
      const waits = stays(proxy) ? spreadSoak(changes, proxy, "the new certificates", clock) : [];
      for (const id of steps) {
        yield step(id, { waits });
        if (!detach) continue;
        const isRemoved = goes(proxy) && !changes.fact(successions).some((one) => one.proxy === proxy);
        // A rule in another stack would keep the proxy, and it would serve on with no entries.
        const isKnown = rulesOf(changes, proxy, "before").length > 0;
        yield isRemoved && isKnown
          ? notAfter(detach, id)
          : runsBefore(detach, id, "The map serves until it is detached.");
      }
    }
  }
}

/** Google issues no classic certificate behind a map, so a new one could not be ready before the map is detached. */
function* announceLastCertificates(changes: Changes): Findings {
  const mapped = changes.ofType(...TLS_PROXIES).filter((proxy) => mapOf(changes, proxy, "after"));
  if (mapped.length === 0) return;
  for (const certificate of changes.ofType(CLASSIC_MANAGED).filter(({ action }) => action === "delete")) {
    const users = changes.usersOf(certificate, "before").map(({ from }) => from);
    const nexts = changes
      .fact(successions)
      .flatMap(({ proxy, next }) => (users.includes(proxy) ? [next] : []));
    if (
      !isServing(changes, certificate, "before") ||
      (users.length > 0 && !nexts.some((next) => mapped.includes(next)))
    )
      continue;
    if (users.length === 0 && !changes.ofType(...TLS_PROXIES).every((proxy) => mapped.includes(proxy)))
      continue;
    yield step(stepOf(certificate), {
      irreversible: `Once ${label(certificate)} is gone, a revert cannot leave the map with no outage: Google issues a new one only while it serves.`,
    });
  }
}
