/** Which certificate a proxy serves for which hostname. */

import type { Change } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { textAt } from "../../core/value";
import { type Named, namedIn, without } from "../references";
import { PROXIES, SSL_PROXY } from "../types";
import { canonical, covers, entriesOf, hostnamesOf, isServing, wildcardOf } from "./certificates";

export const MAP_ATTRIBUTE = "certificate_map";
export const DIRECT_ATTRIBUTES = ["ssl_certificates", "certificate_manager_certificates"];
export const TLS_PROXIES = [...PROXIES, SSL_PROXY];

/** The certificates that a proxy has attached, or those of one entry of its map. */
export interface Offer {
  readonly entry?: Change;
  /** Absent where it is offered for every name. */
  readonly hostname?: string;
  readonly certificates: Named[];
}

export function mapOf(changes: Changes, proxy: Change, side: Side): Named | undefined {
  return namedIn(changes, proxy, side, MAP_ATTRIBUTE)[0];
}

export function directOf(changes: Changes, proxy: Change, side: Side): Named[] {
  return DIRECT_ATTRIBUTES.flatMap((attribute) => namedIn(changes, proxy, side, attribute));
}

/** A map overrides every certificate that is attached directly. `undefined` if it is not in the stack. */
export function offersOf(changes: Changes, proxy: Change, side: Side): Offer[] | undefined {
  const map = mapOf(changes, proxy, side);
  if (!map) return [{ certificates: directOf(changes, proxy, side) }];
  if (!map.target) return undefined;
  return entriesOf(changes, map.target, side).map((entry) => {
    const hostname = textAt(entry[side], "hostname");
    return {
      entry,
      hostname: hostname && canonical(hostname),
      certificates: namedIn(changes, entry, side, "certificates"),
    };
  });
}

/** A map picks the exact entry, then a wildcard, then the primary one. */
export function picker(offers: Offer[]): (hostname: string) => Offer | undefined {
  const byHostname = new Map(offers.map((offer) => [offer.hostname, offer]));
  return (hostname) =>
    byHostname.get(hostname) ?? byHostname.get(wildcardOf(hostname)) ?? byHostname.get(undefined);
}

/** Offers with only some of their certificates. Inferred: an entry with none that works is passed over. */
export function narrowed(offers: Offer[], keep: (item: Named) => boolean): Offer[] {
  return offers
    .map((offer) => ({ ...offer, certificates: offer.certificates.filter(keep) }))
    .filter(({ certificates }) => certificates.length > 0);
}

export function covering(offer: Offer | undefined, hostname: string, side: Side): Change[] {
  const certificates = offer?.certificates.flatMap(({ target }) => target ?? []) ?? [];
  return certificates.filter((certificate) => covers(hostnamesOf(certificate, side), hostname));
}

/** The offers that work now, as far as can be told. */
export function workingOffers(changes: Changes, proxy: Change): Offer[] {
  return narrowed(
    offersOf(changes, proxy, "before") ?? [],
    ({ target }) => !target || isServing(changes, target, "before"),
  );
}

/** The hostnames that a proxy is known to serve now, each with its offer. */
export function servedBy(changes: Changes, proxy: Change): Map<string, Offer> {
  const offers = workingOffers(changes, proxy);
  const pick = picker(offers);
  const served = new Map<string, Offer>();
  for (const offer of offers) {
    const lists = offer.certificates.map(({ target }) => target && hostnamesOf(target, "before"));
    for (const hostname of [offer.hostname ?? [], ...lists.map((list) => list ?? [])].flat()) {
      const isCovered = lists.some((list) => (list ? covers(list, hostname) : hostname === offer.hostname));
      if (isCovered && pick(hostname) === offer) served.set(hostname, offer);
    }
  }
  return served;
}

export function switchesMap(changes: Changes, { proxy, next }: Record<"proxy" | "next", Change>): boolean {
  const [old, wanted] = [
    namedIn(changes, proxy, "before", MAP_ATTRIBUTE),
    namedIn(changes, next, "after", MAP_ATTRIBUTE),
  ];
  return without(old, wanted).length + without(wanted, old).length > 0;
}
