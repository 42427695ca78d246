/** The output of `terraform show -json <plan>`. */

import type { Address, InstanceKey } from "../core/address";
import { Failure } from "../core/failure";
import type { State } from "../core/state";
import type { Json, JsonObject } from "../core/value";
import { parseJsonFile } from "./json-file";
import { pathsInPlan } from "./sensitive";

export interface ResourceChange {
  readonly address: Address;
  readonly previous_address?: Address;
  readonly module_address?: string;
  readonly mode: string;
  readonly type: string;
  readonly name: string;
  readonly index?: InstanceKey;
  readonly deposed?: string;
  readonly change: {
    readonly actions: string[];
    readonly before: JsonObject | null;
    readonly after: JsonObject | null;
    readonly after_unknown?: Json;
    readonly before_sensitive?: Json;
    readonly after_sensitive?: Json;
    readonly replace_paths?: InstanceKey[][];
    readonly importing?: Json;
  };
}

export interface ModuleConfig {
  readonly resources?: {
    address: string;
    expressions?: JsonObject;
    for_each_expression?: JsonObject;
    provider_config_key?: string;
  }[];
  readonly module_calls?: Record<string, { expressions?: JsonObject; module?: ModuleConfig } | undefined>;
  readonly outputs?: Record<string, { expression?: JsonObject } | undefined>;
  readonly variables?: Record<string, { sensitive?: boolean } | undefined>;
}

export interface ModuleValues {
  readonly resources?: {
    address: Address;
    mode: string;
    type: string;
    values?: JsonObject;
    sensitive_values?: Json;
    schema_version?: number;
    provider_name?: string;
    depends_on?: Address[];
    tainted?: boolean;
    deposed_key?: string;
  }[];
  readonly child_modules?: ModuleValues[];
}

export interface Plan {
  readonly resource_changes?: ResourceChange[];
  readonly resource_drift?: { address: Address }[];
  readonly output_changes?: Record<string, { actions: string[]; after?: Json; after_unknown?: Json }>;
  /** The resources whose values feed a planned change, by way of locals too. */
  readonly relevant_attributes?: { resource: Address }[];
  readonly variables?: Record<string, { value?: Json }>;
  readonly prior_state?: { values?: { root_module?: ModuleValues } };
  readonly configuration?: { root_module?: ModuleConfig };
}

const REDO = "Save a plan with: terraform plan -out=tfplan && terraform show -json tfplan > plan.json";

export function parsePlan(bytes: Uint8Array, name: string): Plan {
  const file = parseJsonFile(bytes, name, REDO);
  const fail = (why: string): never => {
    throw new Failure(`${name} ${why}. ${REDO}`);
  };
  if ("encrypted_data" in file)
    throw new Failure(`${name} is encrypted. Give the output of "tofu show -json", run with the key.`);
  if (file.planned_values === undefined && file.resource_changes === undefined) {
    const isState = "lineage" in file || "values" in file || Object.keys(file).join() === "format_version";
    fail(isState ? "is a state, not a plan" : "is not a Terraform plan");
  }
  if (typeof file.format_version !== "string" || !/^[01]\./.test(file.format_version)) {
    fail("is in a plan format that this version cannot read");
  }
  if (file.errored === true) fail("comes from a plan that failed, so it is not complete");
  const changes = (file.resource_changes ?? []) as (Partial<ResourceChange> | null)[];
  if (!Array.isArray(changes) || !changes.every(isWhole)) fail("has damaged resource_changes");
  return file;
}

const ACTIONS = ["no-op", "create", "update", "delete", "forget"];

/** An action that we do not know must not pass for no change. */
function isWhole(item: Partial<ResourceChange> | null): boolean {
  const { address, type, mode, change } = item ?? {};
  if (typeof address !== "string" || typeof type !== "string" || !Array.isArray(change?.actions))
    return false;
  if (mode === "data" || mode === "ephemeral") return true;
  return (
    mode === "managed" &&
    address.includes(`${type}.`) &&
    change.actions.every((action) => ACTIONS.includes(action)) &&
    [change.before, change.after].every((side) => typeof side === "object")
  );
}

type Resources = NonNullable<ModuleValues["resources"]>;

function allBefore(plan: Plan): Resources {
  const resourcesIn = ({ resources = [], child_modules = [] }: ModuleValues): Resources => [
    ...resources,
    ...child_modules.flatMap(resourcesIn),
  ];
  return resourcesIn(plan.prior_state?.values?.root_module ?? {});
}

/** The managed resources as the plan's refresh found them, those that it imports too. */
export function resourcesBefore(plan: Plan): Resources {
  return allBefore(plan).filter(({ mode }) => mode === "managed");
}

/** Those that the plan has read. */
export function dataSourcesBefore(plan: Plan): Resources {
  return allBefore(plan).filter(({ mode }) => mode === "data");
}

/** The state as the plan's refresh found it. */
export function refreshedState(plan: Plan): State {
  const all = resourcesBefore(plan);
  const deposedAt = new Set(all.filter(({ deposed_key }) => deposed_key).map(({ address }) => address));
  return all
    .filter(({ deposed_key }) => deposed_key === undefined)
    .map(({ address, type, values = {}, depends_on = [], tainted = false, sensitive_values }) => ({
      address,
      type,
      attributes: values,
      dependencies: depends_on,
      tainted,
      hasDeposed: deposedAt.has(address),
      sensitive: pathsInPlan(sensitive_values),
    }));
}

/** The changes that an apply would write to a resource or to the state. */
export function writesOf(plan: Plan): ResourceChange[] {
  return (plan.resource_changes ?? []).filter(
    ({ mode, change, previous_address }) =>
      mode === "managed" &&
      (change.actions[0] !== "no-op" || previous_address !== undefined || change.importing !== undefined),
  );
}

/** All that applying a plan would change in the state: what it writes, reads late and found drifted, and outputs. */
export function touchedBy(plan: Plan): Address[] {
  const { resource_changes = [], resource_drift = [], output_changes = {} } = plan;
  const reads = resource_changes.filter(({ change }) => change.actions[0] === "read");
  return [
    ...writesOf(plan).flatMap(({ address, previous_address = address }) => [address, previous_address]),
    ...[...reads, ...resource_drift].map(({ address }) => address),
    ...Object.keys(output_changes)
      .filter((name) => output_changes[name]?.actions[0] !== "no-op")
      .map((name) => `output.${name}`),
  ];
}

export function isEmpty(plan: Plan): boolean {
  const outputs = Object.values(plan.output_changes ?? {});
  return writesOf(plan).length === 0 && outputs.every(({ actions }) => actions[0] === "no-op");
}
