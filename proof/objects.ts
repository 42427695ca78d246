/** Finds the objects whose names have a prefix, and removes them. */

import { duration } from "../lib/engine/wording";
import { type Body, type Google, GoogleFailure, inProject } from "./google";

/**
 * The collections, with how their Terraform types end. Each comes before what it may use. An aggregated list covers
 * every region, and the global scope.
 */
export const TYPES = {
  "aggregated/forwardingRules": /_forwarding_rule$/,
  "aggregated/addresses": /_address$/,
  "aggregated/targetHttpsProxies": /_target_https_proxy$/,
  "aggregated/targetHttpProxies": /_target_http_proxy$/,
  "aggregated/urlMaps": /_url_map$/,
  "aggregated/backendServices": /_backend_service$/,
  "aggregated/healthChecks": /_health_check$/,
  "aggregated/sslCertificates": /_ssl_certificate$/,
  "locations/global/certificateMaps": /_certificate_map(_entry)?$/,
  "locations/global/certificates": /_manager_certificate$/,
  "global/firewalls": /_firewall$/,
  "aggregated/subnetworks": /_subnetwork$/,
  "global/networks": /_network$/,
};
const COLLECTIONS = Object.keys(TYPES);

/** By their paths within the project. */
export type Objects = Map<string, Body>;

type Page = { nextPageToken?: string; items?: unknown } & Record<string, unknown>;

export async function objectsUnder(google: Google, prefix: string): Promise<Objects> {
  const found: Objects = new Map();
  for (const collection of COLLECTIONS)
    for (const [path, body] of await list(google, collection, prefix)) found.set(path, body);
  return found;
}

async function list(google: Google, collection: string, prefix: string): Promise<Objects> {
  const found: Objects = new Map();
  let token: string | undefined;
  do {
    const page = await google.get<Page>(
      collection + (token ? `?pageToken=${encodeURIComponent(token)}` : ""),
    );
    for (const body of membersOf(page, collection)) {
      const path = inProject(body.selfLink ?? body.name);
      if (!lastOf(path).startsWith(prefix)) continue;
      if (collection.endsWith("/certificateMaps"))
        for (const entry of await list(google, `${path}/certificateMapEntries`, prefix)) found.set(...entry);
      found.set(path, body);
    }
    token = page.nextPageToken;
  } while (token);
  return found;
}

function membersOf(page: Page, collection: string): Body[] {
  const noun = lastOf(collection);
  if (!collection.startsWith("aggregated/")) return (page[noun] ?? page.items ?? []) as Body[];
  return Object.values(page.items ?? {}).flatMap((scope: Record<string, Body[]>) => scope[noun] ?? []);
}

export function lastOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * Throws if the caller may not delete, which is another permission than to create. Nothing has the name that it asks
 * for, so one who may is told 404.
 */
export async function checkMayDelete(google: Google, region: string, prefix: string): Promise<void> {
  for (const collection of COLLECTIONS) {
    const scope = collection.endsWith("/subnetworks") ? `regions/${region}` : "global";
    await google
      .write("DELETE", `${collection.replace("aggregated", scope)}/${prefix}none`)
      .catch((error: Error) => {
        if (!(error instanceof GoogleFailure) || error.isDenial) throw error;
      });
  }
}

/**
 * Deletes until Google lists nothing with the prefix, and returns what stood in the way. An apply that was cut short
 * may leave an object that is still being made, so a refused delete is tried again.
 */
export async function removeAll(
  google: Google,
  prefix: string,
  say: (text: string) => void,
): Promise<string[]> {
  let failures = new Map<string, Error>();
  let hasWaited = false;
  const isOver = async (): Promise<boolean> => {
    failures = await sweep(google, prefix);
    const passing = [...failures].find(([, error]) => !(error instanceof GoogleFailure && error.isDenial));
    if (passing && !hasWaited)
      say(
        `  Not removed yet, so trying again for up to ${duration(google.pace.patienceMs)}: ${textOf(passing)}`,
      );
    hasWaited = true;
    return !passing;
  };
  await google.until(isOver);
  return [...failures].map(textOf);
}

function textOf([what, { message }]: [string, Error]): string {
  return `${what}: ${message}`;
}

/** One failure does not keep the rest from going. What was deleted is looked for once more. */
async function sweep(google: Google, prefix: string): Promise<Map<string, Error>> {
  const failures = new Map<string, Error>();
  const deleted = new Set<string>();
  for (let before = -1; deleted.size > before && failures.size === 0;) {
    before = deleted.size;
    for (const collection of COLLECTIONS) {
      const found = await list(google, collection, prefix).catch((error: Error) => {
        failures.set(`the ${lastOf(collection)}, which cannot be listed`, error);
      });
      for (const path of found?.keys() ?? []) {
        if (deleted.has(path)) failures.set(path, new Error("Google still lists it."));
        else
          await google.write("DELETE", path).catch((error: Error) => {
            if (!(error instanceof GoogleFailure && error.status === 404)) failures.set(path, error);
          });
        deleted.add(path);
      }
    }
  }
  return failures;
}
