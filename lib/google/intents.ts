/** Which object in Google Cloud some settings stand for, and whether an object that was found there has them. */

import { typeOf } from "../core/address";
import type { Intent } from "../core/intent";
import type { State } from "../core/state";
import { type Attributes, isBlank, isObject, lastName, satisfies, textAt, type Value } from "../core/value";
import { attributesOf, isKnown } from "./catalog/catalog";

/** In the order of the provider's import ids. */
const PLACES = ["region", "zone", "location", "cluster", "map", "instance"];
const IMPORTABLE = /^google_(compute_|container_|certificate_manager_|sql_database)/;

/** The settings that name an object. */
export const NAMING = ["project", ...PLACES, "name"];

/** What `import` takes for the object, if the settings are enough to tell. */
export function importIdOf(type: string, settings: Attributes): string | undefined {
  const [project, name] = [textAt(settings, "project"), textAt(settings, "name")];
  if (name === undefined || !IMPORTABLE.test(type) || !isKnown(type)) return undefined;
  const cluster = textAt(settings, "cluster");
  if (cluster?.startsWith("projects/")) return `${cluster}/nodePools/${name}`;
  const places = PLACES.filter(
    (place) => attributesOf(type).get(place)?.output === false && type !== "google_sql_database_instance",
  ).map((place) => textAt(settings, place) ?? attributesOf(type).get(place)?.default);
  const known = places.filter((place) => typeof place === "string").map(lastName);
  // The provider puts in its own project, and its own region only together with that.
  if (known.length < places.length) return places.length === 1 ? name : undefined;
  return [...(project === undefined ? [] : [project]), ...known, name].join("/");
}

/** Whether the state has the object of an intent, at any address. */
export function isInState({ at, settings }: Intent, state: State): boolean {
  const wanted = typeOf(at);
  return state.some(
    ({ type, attributes }) =>
      type === wanted &&
      attributes.name === settings.name &&
      NAMING.every((name) => agrees(attributes[name], settings[name])),
  );
}

/**
 * Whether an object that has an intent's name is the one that its apply made. It is if nothing had the name before the
 * apply began, and if it is in every way that Google reports as that apply would have made it.
 * `undefined` where only its age could tell, and Google gives none.
 */
export function isMadeBy({ settings, since }: Intent, found: Attributes): boolean | undefined {
  if (!satisfies(found.description, settings.description) || !agrees(found, settings)) return false;
  if (since === undefined) return true;
  const made = textAt(found, "creation_timestamp") ?? textAt(found, "create_time");
  return made === undefined ? undefined : Date.parse(made) >= Date.parse(since);
}

/** What is blank on either side says nothing: Google fills in defaults, and an import cannot read everything. */
function agrees(found: Value | undefined, wanted: Value | undefined): boolean {
  if (isBlank(found) || isBlank(wanted)) return true;
  if (Array.isArray(wanted)) {
    const items = [found].flat();
    return items.length === wanted.length && wanted.every((one) => items.some((item) => agrees(item, one)));
  }
  if (isObject(wanted))
    return isObject(found) && Object.keys(wanted).every((name) => agrees(found[name], wanted[name]));
  if (typeof found !== "string" || typeof wanted !== "string") return satisfies(found, wanted);
  const [has, asked] = [plain(found), plain(wanted)];
  // Google completes a version, such as 1.30, and a single port.
  return has === asked || (/^\d+(\.\d+){0,2}$/.test(asked) && /^[.-]/.test(has.replace(asked, "")));
}

function plain(text: string): string {
  const trimmed = text.trim().replace(/\.$/, "");
  return (/\s/.test(trimmed) ? trimmed : lastName(trimmed)).toLowerCase();
}
