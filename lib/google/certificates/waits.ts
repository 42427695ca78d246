/** What a change of certificates waits for, and what the user has to do about it. */

import { type Change, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Consent, isAllowed } from "../../core/findings";
import { soakOf } from "../../core/soak";
import type { Readiness, Soak } from "../../core/step";
import { textAt, valuesAt } from "../../core/value";
import { listed, shellWord } from "../../core/words";
import { label } from "../label";
import { CLASSIC_MANAGED, DNS_AUTHORIZATION, MAP_ENTRY } from "../types";
import { creationOf, hostnamesOf, issued, needsTraffic } from "./certificates";
import { rulesOf, successions } from "./front-ends";
import { COVERAGE } from "./lost-hostnames";
import { TLS_PROXIES } from "./serving";

/** Google's stated times: 30 minutes for a change to reach every front end, and up to 60 before that to issue. */
const SPREAD_MINUTES = 30;
const CLASSIC_MINUTES = 90;
const SPREADING = "Nothing is needed from you: the old certificates stay until then.";

const RECORD = ["name", "type", "data"].map((field) => `dns_resource_record.${field}`);

/** The time that `what`, which is new on a proxy, takes to be served everywhere. */
export function spreadSoak(
  changes: Changes,
  proxy: Change,
  what: string,
  clock: Pick<Soak, "clock" | "startedBy" | "since">,
  usualMinutes = SPREAD_MINUTES,
): Soak[] {
  const says = `${what} of ${label(proxy)} to reach all of Google's front ends`;
  return soakOf(changes, proxy, usualMinutes, { ...clock, says, todo: SPREADING });
}

/** The time for which `holder` has both the old certificates and `certificate`. */
export function overlapSoak(changes: Changes, holder: Change, certificate: Change): Soak[] {
  // A certificate that was attached without us was attached no earlier than it was made.
  const clock = { clock: `${holder.address} certificates`, since: creationOf(certificate) };
  const usualMinutes = certificate.type === CLASSIC_MANAGED ? CLASSIC_MINUTES : 0;
  return spreadSoak(changes, holder, "the new certificate", clock, usualMinutes);
}

export function untilEntryActive(entry: Change): Readiness {
  return {
    at: entry.address,
    path: "state",
    equals: "ACTIVE",
    met: stays(entry) && textAt(entry.before, "state") === "ACTIVE",
    says: `${label(entry)} is active`,
    todo: "Nothing is needed from you: Google activates an entry soon after its certificates.",
  };
}

/** The wait for a managed certificate that `holder`, a proxy or a map entry, is to serve. */
export function untilIssued(changes: Changes, certificate: Change, holder: Change): Readiness {
  const name = textAt(certificate.after ?? certificate.before, "name");
  const { todo, shows } = needsTraffic(certificate)
    ? byTraffic(changes, certificate, holder)
    : byAuthorization(changes, certificate);
  return {
    ...issued(certificate),
    says: `${label(certificate, name)} is active`,
    todo: [
      ...todo,
      ...(name ? [`To see how each domain stands: ${describeCommand(certificate, name)}`] : []),
    ].join(" "),
    shows,
  };
}

/** Whether the user has said that nothing reaches `holder`, so that a certificate which needs traffic is not waited for. */
export function isWaived(changes: Changes, certificate: Change, holder: Change): boolean {
  const waiver = needsTraffic(certificate) ? waiverOf(changes, holder) : undefined;
  return waiver !== undefined && isAllowed(changes, waiver);
}

/** Where no forwarding rule of the stack leads to `holder`, only the user knows whether another does. */
function waiverOf(changes: Changes, holder: Change): Consent | undefined {
  const maps =
    holder.type === MAP_ENTRY ? changes.targets(holder, holder.after ? "after" : "before", "map") : [];
  const users = maps.flatMap((map) => [...changes.usersOf(map, "after"), ...changes.usersOf(map, "before")]);
  const proxies = [holder, ...users.map(({ from }) => from)].filter(({ type }) => TLS_PROXIES.includes(type));
  const isReached = (proxy: Change): boolean =>
    rulesOf(changes, proxy, "after").length > 0 ||
    changes
      .fact(successions)
      .some((one) => one.proxy === proxy && rulesOf(changes, one.next, "after").length > 0);
  const [{ declaredAt, address } = holder] = proxies;
  return proxies.some(isReached) ? undefined : { at: declaredAt ?? address, rule: COVERAGE };
}

interface Advice extends Pick<Readiness, "shows"> {
  readonly todo: string[];
}

/** load-balancing/docs/ssl-certificates/troubleshooting. */
function byTraffic(changes: Changes, certificate: Change, holder: Change): Advice {
  const domains = listed(hostnamesOf(certificate, certificate.after ? "after" : "before") ?? ["its domains"]);
  const todo = [
    `Point DNS for ${domains} at the load balancer and nowhere else, or Google does not issue it.`,
  ];
  const waiver = waiverOf(changes, holder);
  if (waiver)
    todo.push(
      `No forwarding rule of this stack leads to ${label(holder)}, and with none at all this wait never ends. If there is none elsewhere, add one, or consent to "${waiver.rule}" on ${waiver.at} to go on without the certificate.`,
    );
  return { todo };
}

function byAuthorization(changes: Changes, certificate: Change): Advice {
  const side = certificate.after ? "after" : "before";
  if (valuesAt(certificate[side], "managed.dns_authorizations").length === 0)
    return { todo: ["Check that its issuance config leads to a certificate authority that is enabled."] };
  const authorizations = changes
    .targets(certificate, side, "managed")
    .filter(({ type }) => type === DNS_AUTHORIZATION);
  const recordOf = (one: Change): string =>
    RECORD.flatMap((path) => (stays(one) ? (textAt(one.before, path) ?? []) : [])).join(" ");
  const records = authorizations.map(
    (one) => recordOf(one) || `that of the new ${label(one, textAt(one.after, "name"))}`,
  );
  return {
    todo: [
      records.length > 0
        ? `Create these DNS records, or Google does not issue it: ${records.join(", ")}`.replace(/\.?$/, ".")
        : "Create the DNS record of each of its DNS authorizations, or Google does not issue it.",
    ],
    shows: authorizations.filter((one) => !recordOf(one)).map(({ address: at }) => ({ at, paths: RECORD })),
  };
}

/** The provider shows neither a classic certificate's status nor, for any, how each of its domains stands. */
function describeCommand({ type, before, after }: Change, name: string): string {
  const [project, location = "global"] = ["project", "location"].map(
    (path) => textAt(after, path) ?? textAt(before, path),
  );
  const words =
    type === CLASSIC_MANAGED
      ? ["compute", "ssl-certificates", "describe", name, "--global"]
      : ["certificate-manager", "certificates", "describe", name, "--location", location];
  return ["gcloud", ...words, ...(project ? ["--project", project] : [])].map(shellWord).join(" ");
}
