/** The configs of stacks that synth has no phases for. */

import { OWN, typeOf } from "../core/address";
import { DONE, ORIGIN } from "../core/ledger";
import type { Assumption } from "../core/step";
import { isObject, type Json } from "../core/value";
import { GUARDED_TYPES, TRIPWIRE_TYPES } from "../google";
import type { Config } from "../terraform/config";
import { codeOf } from "../terraform/expression";
import { protect, trip } from "./assumptions";
import { Draft, NEVER, type PhaseInput } from "./draft";
import { fingerprintOf } from "./fingerprint";
import { guardBlind } from "./guard";

/** The user's config, made to stop at plan time with each message. Destroy and refresh only warn of a failed check. */
export function renderStopped(input: PhaseInput, messages: string[], assumptions: Assumption[] = []): Config {
  const draft = new Draft(input);
  const at = `terraform_data.${OWN}_refused`;
  draft.add(at, {});
  for (const message of messages) draft.require(at, "precondition", NEVER, message);
  holdProviders(draft, `${at}.id`);
  if (assumptions.some(({ that }) => that === "protected"))
    draft.add(ORIGIN, { lifecycle: { ignore_changes: "all" } });
  protect(draft, assumptions);
  return draft.finish();
}

/** Has Google's providers read `code`, and so start only if that can be planned. A `-target` brings that along too. */
export function holdProviders(draft: Draft, code: string): void {
  const reading = (block: Json): Json =>
    isObject(block)
      ? { ...block, request_reason: `\${[${codeOf(block.request_reason)}, ${code}][0]}` }
      : block;
  for (const id of ["provider.google", "provider.google-beta"]) {
    const blocks = draft.nodes.get(id);
    if (blocks) draft.nodes.set(id, [blocks].flat().map(reading));
  }
}

/** The user's config for an unread state. It leaves every guarded resource alone, and applies only if that is right. */
export function renderBlind(input: PhaseInput, message: string): Config {
  const draft = new Draft(input);
  const fingerprint = fingerprintOf(input.config, draft.nodes);
  // The first release left most of what holds data out of its digest. On its states, only the tripwire protects those.
  const first = fingerprintOf(input.config, draft.nodes, GUARDED_TYPES);
  if (first.text !== fingerprint.text)
    draft.moved.push({ from: DONE + first.text, to: DONE + fingerprint.text });
  for (const block of first.blocks) draft.extend(block, "ignore_changes", "all");
  for (const block of fingerprint.blocks) if (TRIPWIRE_TYPES.includes(typeOf(block))) trip(draft, block);
  guardBlind(draft, fingerprint, message);
  return draft.finish();
}
