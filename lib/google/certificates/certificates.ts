/** What a certificate serves, and when it starts to. */

import { X509Certificate } from "node:crypto";
import { type Change, comes } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import type { Readiness } from "../../core/step";
import { type Attributes, textAt, textsAt, unknownsIn, type Value, valuesAt } from "../../core/value";
import { CLASSIC_MANAGED, MANAGER_CERTIFICATE, MAP_ENTRY } from "../types";

export const DOMAINS = "managed.domains";
export const PEM_PATHS = ["certificate", "self_managed.pem_certificate", "self_managed.certificate_pem"];

/** `undefined` if the hostnames cannot be told. */
export function hostnamesOf(certificate: Change, side: Side): string[] | undefined {
  const attributes = certificate[side];
  if (unknownsIn(valuesAt(attributes, DOMAINS)).length > 0) return undefined;
  const stored = side === "after" && comes(certificate) ? undefined : certificate.before;
  const names = [textsAt(attributes, DOMAINS), namesIn(attributes), textsAt(stored, "san_dnsnames")].find(
    (list) => list.length > 0,
  );
  return names?.map(canonical);
}

const parsed = new Map<string, X509Certificate | undefined>();

function x509Of(attributes: Attributes | undefined): X509Certificate | undefined {
  const [pem = ""] = PEM_PATHS.flatMap((path) => textsAt(attributes, path));
  try {
    if (!parsed.has(pem)) parsed.set(pem, undefined).set(pem, new X509Certificate(pem));
  } catch {
    // Google rejects what is no certificate, before anything can use it.
  }
  return parsed.get(pem);
}

function namesIn(attributes: Attributes | undefined): string[] {
  const { subjectAltName, subject = "" } = x509Of(attributes) ?? {};
  const found = subjectAltName?.matchAll(/DNS:([^,\s]+)/g) ?? subject.matchAll(/^CN=(.+)$/gm);
  return [...found].flatMap(([, name]) => name ?? []);
}

export function isExpired({ context }: Changes, certificate: Change, side: Side): boolean {
  // Google renews a managed one, and the state's date may be of an earlier issue.
  const end = isManaged(certificate) ? undefined : x509Of(certificate[side])?.validTo;
  return Date.parse(end ?? "") < (context.time?.now ?? 0);
}

/** Whether it may be issued and valid: now, or from the start of the apply that leads to the side "after". */
export function isServing(changes: Changes, certificate: Change, side: Side): boolean {
  if (!isManaged(certificate)) return !isExpired(changes, certificate, side);
  if (side === "after") return issued(certificate).met;
  return issued(certificate, certificate.before).met || mayHaveBeenIssued(changes, certificate);
}

/** The state has a managed certificate as it was at the last refresh, and Google issues it later. */
export function mayHaveBeenIssued(changes: Changes, certificate: Change): boolean {
  const { before } = certificate;
  return (
    changes.mayBeStale &&
    isManaged(certificate) &&
    before?.id !== undefined &&
    !issued(certificate, before).met
  );
}

/** Whether Google issues it only once a load balancer serves it. */
export function needsTraffic(certificate: Change): boolean {
  const authorized = ["dns_authorizations", "issuance_config"].some(
    (name) => valuesAt(certificate.after, `managed.${name}`).length > 0,
  );
  return (
    isManaged(certificate) &&
    !issued(certificate).met &&
    (certificate.type === CLASSIC_MANAGED || !authorized)
  );
}

/** When it was made, or `NaN` if that is still to come. */
export function createdAt(certificate: Change): number {
  return Date.parse(creationOf(certificate) ?? "");
}

export function creationOf(certificate: Change): string | undefined {
  return textAt(kept(certificate), "creation_timestamp") ?? textAt(kept(certificate), "create_time");
}

export function canonical(hostname: string): string {
  return hostname.toLowerCase().replace(/\.$/, "");
}

export function wildcardOf(hostname: string): string {
  return hostname.replace(/^[^.]+/, "*");
}

export function covers(hostnames: string[] | undefined, hostname: string): boolean {
  return hostnames?.some((name) => name === hostname || name === wildcardOf(hostname)) ?? false;
}

export function isManaged(certificate: Change): boolean {
  const { type, after, before } = certificate;
  return (
    type === CLASSIC_MANAGED ||
    (type === MANAGER_CERTIFICATE && valuesAt(after ?? before, "managed").length > 0)
  );
}

export function entriesOf(changes: Changes, map: Change, side: Side): Change[] {
  return changes
    .usersOf(map, side)
    .map(({ from }) => from)
    .filter(({ type }) => type === MAP_ENTRY);
}

/** Where the state shows that Google has issued a managed certificate. For a classic one that is only its expiry. */
export function issued(
  certificate: Change,
  stored: Value | undefined = kept(certificate),
): Omit<Readiness, "says" | "todo"> {
  const at = certificate.address;
  return certificate.type === CLASSIC_MANAGED
    ? { at, path: "expire_time", met: textAt(stored, "expire_time") !== undefined }
    : { at, path: "managed.state", equals: "ACTIVE", met: textAt(stored, "managed.state") === "ACTIVE" };
}

function kept(change: Change): Value {
  return comes(change) ? null : (change.before ?? null);
}
