/** Code that has moved to another construct, module or stack. Terraform would delete its objects and make new ones. */

import { type Address, blockOf, isInModule, localOf, moduleOf } from "../../core/address";
import type { Change } from "../../core/change";
import { type Findings, isAllowed, type Normaliser, refusal, revision } from "../../core/findings";
import { textAt } from "../../core/value";
import { listed } from "../../core/words";
import { CATALOG_TYPES } from "../catalog/catalog";
import { label } from "../label";
import { isSameObject } from "../replacing/identity";
import { neighboursOf } from "./named-elsewhere";

export const RENAMED = "renamed-construct";

/** One refusal for the whole refactoring. */
export function* refuseRenames(renames: [old: Change, wanted: Change][]): Findings {
  const [first] = renames;
  if (!first) return;
  const moves = new Map(renames.map(([old, wanted]) => moveOf(old.address, wanted.address)));
  const code = JSON.stringify([...moves].map(([from, to]) => ({ from, to })));
  const words: [string, string] =
    moves.size > 1
      ? [
          `${listed(renames.map(([old]) => label(old)))} have new addresses. Terraform would delete them, with all that they hold, and make new ones.`,
          `Keep the objects: call addOverride("moved", ${code}) on the stack, or add those moved blocks in HCL.`,
        ]
      : renamedWords(...first);
  yield {
    ...refusal(first[0], ...words),
    rule: RENAMED,
    consents: [{ at: first[0].address, rule: RENAMED }],
  };
}

export function renamedWords(old: Change, wanted: Change): [breaks: string, instead: string] {
  return [
    `${label(old)} was ${old.address} and is now ${wanted.address}. Terraform would delete it, with all that it holds, and make a new one.`,
    isInModule(old.address) || isInModule(wanted.address)
      ? moveBetweenModules(old.address, wanted.address)
      : `Keep the object: call moveFromId(${JSON.stringify(old.address)}) on the construct, or add a moved block in HCL.`,
  ];
}

/** If only a module's call has another name, one block moves all that is in it. */
function moveOf(old: Address, wanted: Address): [from: string, to: string] {
  const [before, after] = [old, wanted].map((address) => moduleOf(address).slice(0, -1));
  return before && after && localOf(old) === localOf(wanted) ? [before, after] : [old, wanted];
}

/** A module has no `moveFromId`. */
function moveBetweenModules(old: Address, wanted: Address): string {
  const [from, to] = moveOf(old, wanted);
  return `Keep the object: add moved { from = ${from}, to = ${to} } to the root module, each argument on its own line. In CDKTF, call addOverride("moved", ${JSON.stringify([{ from, to }])}) on the stack.`;
}

/** The rest is judged as it will be once the user has handed these objects over. */
export const otherStack: Normaliser = {
  id: RENAMED,
  consentable: true,
  *normalise(changes) {
    const deleted = changes
      .ofType(...CATALOG_TYPES)
      .filter(({ action, address: at }) => action === "delete" && !isAllowed(changes, { at, rule: RENAMED }));
    for (const { stack, resources } of deleted.length > 0 ? changes.fact(neighboursOf) : []) {
      const moves = deleted.flatMap((old) => {
        // Environments share names, so only a project that is written out shows that the object is the same.
        const twin = resources.find(
          ({ type, attributes }) =>
            type === old.type &&
            textAt(attributes, "project") === (textAt(old.before, "project") ?? "") &&
            isSameObject(changes, old, attributes),
        );
        return twin ? [{ old, to: twin.address }] : [];
      });
      if (!moves[0]) continue;
      const blocks = new Set(moves.map(({ old }) => blockOf(old.address)));
      const removed = [...blocks].map((from) => ({ from, lifecycle: { destroy: false } }));
      const imports = moves.map(({ old, to }) => ({ to, id: textAt(old.before, "id") }));
      yield refusal(
        moves[0].old,
        `Stack ${stack} now declares ${listed(moves.map(({ old }) => label(old)))}. Terraform would delete each here, with all that it holds.`,
        `Hand them over: call addOverride("removed", ${JSON.stringify(removed)}) on this stack, and addOverride("import", ${JSON.stringify(imports)}) on ${stack}. That needs Terraform 1.7.`,
      );
      for (const { old } of moves) yield revision(old.address, undefined);
    }
  },
};
