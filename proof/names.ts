/** Every object's name starts with its run's id. That is all that the clean-up goes by, so it needs no state. */

import { randomBytes } from "node:crypto";
import { mapValues } from "../lib/core/collections";
import type { Resources } from "../test/harness/app-spec";

export const STEM = "safe-migrate-proof-";
export const RUN_ID = /^[0-9a-f]{8}$/;

export function newRunId(): string {
  return randomBytes(4).toString("hex");
}

export function prefixOf(run: string): string {
  return `${STEM}${run}-`;
}

export function runOf(name: string): string | undefined {
  const [run] = name.slice(STEM.length).split("-");
  return RUN_ID.test(run) && name.startsWith(prefixOf(run)) ? run : undefined;
}

/** What `deploy` adds, such as a reserved IP, is named after one of these, and so gets the prefix too. */
export function prefixed(resources: Resources, prefix: string): Resources {
  return mapValues(resources, ([type, props]) => [type, { ...props, name: `${prefix}${props.name}` }]);
}
