import type { Finder, Finding } from "../core/findings";

/** A finding, and who made it. */
export type Found = Finding & { readonly by: Finder };

export function foundBy(by: Finder, findings: Iterable<Finding>): Found[] {
  return Array.from(findings, (finding) => ({ ...finding, by }));
}

export function ofKind<Kind extends Found["kind"]>(all: Found[], kind: Kind): (Found & { kind: Kind })[] {
  return all.filter((found): found is Found & { kind: Kind } => found.kind === kind);
}
