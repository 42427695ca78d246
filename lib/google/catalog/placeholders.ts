import type { JsonObject } from "../../core/value";
import { attributesOf, entryOf } from "./catalog";

/** The least that the provider takes as a resource of a type, to keep a deleted one declared. */
export function placeholdersOf(type: string): JsonObject | undefined {
  const placeholders = entryOf(type)?.placeholders;
  const name = nameAttributeOf(type);
  return placeholders && name ? { [name]: "placeholder", ...placeholders } : placeholders;
}

/** The attribute in which a config names an object: `name`, `dataset_id`, `secret_id`. A few types have none. */
export function nameAttributeOf(type: string): string | undefined {
  const attributes = attributesOf(type);
  const words = type.split("_");
  const ids = [1, 2].map((count) => `${words.slice(-count).join("_")}_id`);
  const id = ids.find((name) => attributes.get(name)?.required);
  return id ?? (attributes.get("name")?.output === false ? "name" : undefined);
}
