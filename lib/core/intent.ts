/**
 * A note in the state that an apply is about to create an object. If the apply is cut short after Google has accepted
 * the object, the note is all that remembers it. Released states hold these fields.
 */

import { type Address, OWN } from "./address";
import { digest } from "./digest";
import type { State } from "./state";
import { type JsonObject, textAt } from "./value";

/** The note is the JSON text in its `triggers_replace`, which unlike `input` can be kept sensitive. */
const INTENT = `terraform_data.${OWN}_intent_`;

export interface Intent {
  /** Where the object belongs in the state. */
  readonly at: Address;
  /** As a resource of the root module names it. */
  readonly provider: string;
  /** What the object is to be like, its name and its place too. */
  readonly settings: JsonObject;
  /** Those of the settings that are sensitive. */
  readonly sensitive?: string[];
  /** When the apply began, if nobody made sure before it that the name was free. */
  readonly since?: string;
}

export function addressOfIntent({ at }: Pick<Intent, "at">): Address {
  return INTENT + digest(at);
}

export function intentsIn(state: State): Intent[] {
  return state.flatMap(({ address, attributes }) => {
    const text = address.startsWith(INTENT) ? textAt(attributes, "triggers_replace") : undefined;
    return text === undefined ? [] : [JSON.parse(text) as Intent];
  });
}
