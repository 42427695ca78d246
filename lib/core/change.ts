import { type Address, declarationOf } from "./address";
import { type Attributes, type Path, satisfies, textAt, type Value, valuesAt } from "./value";

export type Action = "none" | "create" | "update" | "replace" | "delete";

/** What a user has said about one resource. */
export interface Options {
  readonly allow?: string[];
  readonly soakMinutes?: number;
  readonly testPercentages?: number[];
  /** Given to several stacks, of which one may have the resource. */
  readonly isShared?: boolean;
}

/** Consents add up. Of the rest, the later wins. */
export function mergedOptions(earlier: Options = {}, later: Options): Options {
  return {
    allow: [...(earlier.allow ?? []), ...(later.allow ?? [])],
    soakMinutes: later.soakMinutes ?? earlier.soakMinutes,
    testPercentages: later.testPercentages ?? earlier.testPercentages,
  };
}

/** One resource instance, as it is and as the user wants it. */
export interface Change {
  readonly address: Address;
  readonly type: string;
  readonly action: Action;
  /** Absent for a create. */
  readonly before?: Attributes;
  /** Absent for a delete. What the config leaves out may be missing here: see `declares`. */
  readonly after?: Attributes;
  /** The attributes that force a replacement. */
  readonly replacedBy: readonly Path[];
  /** Whether a replacement creates the new object before it deletes the old. */
  readonly createsFirst: boolean;
  /** Terraform's mark on an object whose create failed half way. */
  readonly tainted?: boolean;
  /** Whether the state still has an object that this one has replaced, because its delete failed. */
  readonly hasDeposed?: boolean;
  /** The paths whose values only a plan can see. `after` takes them for unchanged. */
  readonly unseen: readonly Path[];
  /** The blocks that the state says this resource depends on. Terraform orders deletes by them. */
  readonly dependedOn: readonly Address[];
  /** The user's address for it, where a migration keeps it at one of ours. */
  readonly declaredAt?: Address;
  /** Whether the config sets a path. */
  declares(path: Path): boolean;
  /** What the config says an attribute is, even where the provider overlooks the difference. */
  written(attribute: string): Value | undefined;
}

/** A copy that differs in some fields. A spread would lose those that a source computes on demand. */
export function copyOf(change: Change, fields: Partial<Change>): Change {
  const { address, type, action, before, after, replacedBy, createsFirst } = change;
  const { tainted, hasDeposed, unseen, dependedOn, declaredAt } = change;
  const declares = (path: Path): boolean => change.declares(path);
  const written = (attribute: string): Value | undefined => change.written(attribute);
  const copy = { address, type, action, before, after, replacedBy, createsFirst };
  return { ...copy, tainted, hasDeposed, unseen, dependedOn, declaredAt, declares, written, ...fields };
}

/** The change as it would be if there were no object yet. */
export function asCreate(change: Change): Change {
  return copyOf(change, {
    action: "create",
    before: undefined,
    replacedBy: [],
    tainted: false,
    dependedOn: [],
  });
}

/** A resource that the library makes, and the user's config does not have. */
export function ownChange(address: Address, type: string, after: Attributes): Change {
  const declares = (path: Path): boolean => valuesAt(after, path).length > 0;
  const blank = { replacedBy: [], createsFirst: false, unseen: [], dependedOn: [] };
  return { address, type, action: "create", after, ...blank, declares, written: (name) => after[name] };
}

/** Whether the state links the two, so that Terraform deletes `user` first. */
export function dependsOn(user: Change, other: Change): boolean {
  return user.dependedOn.includes(declarationOf(other.address));
}

/** The change as it is once `path` no longer forces a replacement. */
export function notReplacedBy(change: Change, path: Path): Change {
  const replacedBy = change.replacedBy.filter((other) => other !== path);
  if (replacedBy.length === change.replacedBy.length) return change;
  return copyOf(change, {
    replacedBy,
    action: replacedBy.length > 0 || change.tainted ? "replace" : "update",
  });
}

/** Whether the same object is there before and after. */
export function stays(change: Change): boolean {
  return change.action === "none" || change.action === "update";
}

/** Whether the object that is there now will be deleted. */
export function goes(change: Change): boolean {
  return change.action === "delete" || change.action === "replace";
}

/** Whether a new object will be made. */
export function comes(change: Change): boolean {
  return change.action === "create" || change.action === "replace";
}

export function differs(change: Change, path: Path): boolean {
  return !satisfies(valuesAt(change.before, path), valuesAt(change.after, path));
}

/** The attributes to read `path` from, where the provider keeps the old value unless the config sets one. */
export function effective(change: Change, path: Path): Value | undefined {
  return change.declares(path) || !stays(change) ? change.after : change.before;
}

/** The object's name in Google Cloud. */
export function cloudName(change: Change): string | undefined {
  return textAt(change.before, "name") ?? textAt(change.after, "name");
}
