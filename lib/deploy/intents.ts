/**
 * Makes a migration's creates safe to cut short. An intent goes into the state before the apply, by a write of its
 * own, because a remote backend hears of an apply's progress only now and then.
 */

import { randomUUID } from "node:crypto";
import { type Address, blockOf, callsOf, localOf, nameOf, OWN, typeOf } from "../core/address";
import { digest } from "../core/digest";
import { Failure } from "../core/failure";
import { addressOfIntent, type Intent, intentsIn } from "../core/intent";
import type { State } from "../core/state";
import { mapValues } from "../core/collections";
import { isBlank, type Json, type JsonObject, topOf } from "../core/value";
import { shellWord } from "../core/words";
import { importIdOf, isInState, isMadeBy, NAMING } from "../google/intents";
import { type Plan, type ResourceChange, writesOf } from "../terraform/plan-file";
import { mark, pathsInPlan, stateMarks } from "../terraform/sensitive";
import { addInstance, removeInstance } from "../terraform/state-edits";
import { type StateFile, stateOf } from "../terraform/state-file";
import { type Found, lookUp } from "./look-up";
import type { Runner } from "./runner";

/** Notes each object that `plan` creates under a name that is free, or is in this state. Returns the notes. */
export async function recordIntents(runner: Runner, plan: Plan): Promise<Intent[]> {
  const wanted = writesOf(plan).flatMap((resource) => intentOf(resource, plan) ?? []);
  if (wanted.length === 0) return [];
  const file = await runner.stateFile();
  const state = stateOf(file);
  const fresh = wanted.filter((intent) => !isInState(intent, state));
  const answers = await lookUp(runner, fresh);
  const intents = wanted.filter((intent) => (answers[fresh.indexOf(intent)] ?? "absent") === "absent");
  if (intents.length === 0) return [];
  for (const intent of intents) {
    const attributes = {
      id: randomUUID(),
      triggers_replace: { value: JSON.stringify(intent), type: "string" },
    };
    const instance = {
      schema_version: 0,
      attributes,
      sensitive_attributes: stateMarks(["triggers_replace"]),
    };
    removeInstance(file, addressOfIntent(intent));
    addInstance(file, addressOfIntent(intent), 'provider["terraform.io/builtin/terraform"]', instance);
  }
  await runner.push(file);
  return intents;
}

/** An object with the name that an apply was about to use, which is not as that apply would have made it. */
export interface Stranger {
  readonly at: Address;
  readonly says: string;
  /** For when the name is still wanted. */
  readonly question: string;
}

/**
 * Takes into the state each object that an apply made and did not record. The next plan then keeps or deletes it like
 * any other. `ours` is the user's word on some of the objects.
 */
export async function settleIntents(
  runner: Runner,
  ours: ReadonlyMap<Address, boolean>,
): Promise<{ adopted: Address[]; strangers: Stranger[] }> {
  const file = await runner.stateFile();
  const state = stateOf(file);
  const intents = intentsIn(state);
  const open = intents.filter((intent) => !isInState(intent, state) && ours.get(intent.at) !== false);
  for (const { settings, sensitive = [] } of open)
    runner.secrets.add(sensitive.map((name) => settings[name] ?? null));
  const answers = await lookUp(runner, open);
  const [adopted, strangers] = [[] as Address[], [] as Stranger[]];
  for (const [index, intent] of open.entries()) {
    const { at, settings } = intent;
    const answer = answers[index] ?? "absent";
    if (answer === "absent") continue;
    const say = (word: string): string =>
      `npx cdktf-safe-migrate deploy ${shellWord(runner.stack.name)} --adopt ${shellWord(`${at}=${word}`)}`;
    const stopped = `An apply stopped while it was creating ${at}`;
    if ("problem" in answer) {
      throw new Failure(
        `${stopped}, and we cannot tell whether Google made it. ${answer.problem}\nTo go on without knowing, run: ${say("no")}`,
      );
    }
    const says = `${stopped}. Google has ${importIdOf(typeOf(at), settings) ?? ""}, and nothing proves that the apply made it, so it is left alone.`;
    const question = `${says}\nIf it is yours, run: ${say("yes")}\nIf it is not, run: ${say("no")}`;
    const isOurs = ours.get(at) ?? isMadeBy(intent, answer.attributes);
    if (isOurs === undefined) throw new Failure(question);
    if (isOurs) {
      adopt(file, state, intent, answer);
      adopted.push(at);
    } else strangers.push({ at, says, question });
  }
  // A stranger's intent stays until the next apply, so that the user can still claim the object.
  const settled = intents.filter(({ at }) => !strangers.some((stranger) => stranger.at === at));
  for (const intent of settled) removeInstance(file, addressOfIntent(intent));
  if (settled.length > 0) await runner.push(file);
  return { adopted, strangers };
}

function intentOf({ address, type, change }: ResourceChange, plan: Plan): Intent | undefined {
  if (!change.actions.includes("create") || !change.after) return undefined;
  const provider = providerOf(address, plan);
  const sensitive = pathsInPlan(change.after_sensitive).map(topOf);
  // The provider hides a certificate, which is public and tells most about the object.
  const hide = (part: Json): Json => (typeof part === "string" && isCertificate(part) ? part : null);
  const open = mark(change.after, change.after_sensitive, hide) as JsonObject;
  const settings = mapValues(open, (value, name) => (NAMING.includes(name) ? change.after?.[name] : value));
  if (provider === undefined || importIdOf(type, settings) === undefined) return undefined;
  return { at: address, provider, settings, sensitive: sensitive.filter((name) => !isBlank(settings[name])) };
}

function isCertificate(text: string): boolean {
  return text.trimStart().startsWith("-----BEGIN CERTIFICATE-----") && !text.includes("PRIVATE KEY");
}

/** `undefined` for a provider that a module configures for itself, which the root module cannot use. */
function providerOf(address: Address, plan: Plan): string | undefined {
  const module = callsOf(address).reduce(
    (parent, { name }) => parent?.module_calls?.[name]?.module,
    plan.configuration?.root_module,
  );
  const key = module?.resources?.find(
    (one) => one.address === blockOf(localOf(address)),
  )?.provider_config_key;
  return key?.includes(":") ? undefined : key;
}

function adopt(
  file: StateFile,
  state: State,
  intent: Intent,
  { attributes, schemaVersion, source }: Found,
): void {
  const { at, provider, settings, sensitive = [] } = intent;
  // An import knows neither the provider's own settings nor how the config spells a link.
  const planned = Object.entries(settings).filter(
    ([name, value]) =>
      name in attributes &&
      value !== null &&
      (NAMING.includes(name) || isBlank(attributes[name])) &&
      typeof value !== "object",
  );
  // With `create_before_destroy` the old object still has the address.
  const isTaken = state.some(({ address }) => address === at);
  const place = isTaken ? `${typeOf(at)}.${nameOf(at)}_${OWN}_found_${digest(at, 6)}` : at;
  addInstance(file, place, `provider["${source}"]${provider.replace(/^[^.]*/, "")}`, {
    schema_version: schemaVersion,
    attributes: { ...attributes, ...Object.fromEntries(planned) },
    sensitive_attributes: stateMarks(sensitive),
  });
}
