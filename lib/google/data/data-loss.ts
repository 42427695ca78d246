import { type Change, goes, stays } from "../../core/change";
import { notAfter, refusal, type Rule, step, stepOf } from "../../core/findings";
import { isOn, type Path } from "../../core/value";
import { walk } from "../../core/walk";
import { DATA_TYPES } from "../catalog/roles";
import { label } from "../label";
import { contentsOf, holdsData, PARENTS } from "./data-invariant";

/** The provider checks the first against the old state, and Google checks the others. */
const PROTECTIONS = [
  "deletion_protection",
  "settings.deletion_protection_enabled",
  "deletion_protection_enabled",
];

export function protectionsOf({ before }: Change): Path[] {
  return PROTECTIONS.filter((path) => isOn(before, path));
}

/** How a delete goes once it is allowed. Protection fires too late: Terraform has deleted the contents by then. */
export const dataLoss: Rule = {
  id: "data-loss",
  consentable: true,
  *find(changes) {
    for (const change of changes.ofType(...DATA_TYPES).filter(goes)) {
      const remove = stepOf(change);
      if (holdsData(change))
        yield step(remove, { irreversible: `${label(change)} is deleted, with ${contentsOf(change)}.` });
      // A failed update may have left the state showing no protection.
      const doubtful = changes.context.unfinished?.[change.address]?.filter((path) =>
        PROTECTIONS.includes(path),
      );
      const [first, ...others] = new Set([...protectionsOf(change), ...(doubtful ?? [])]);
      if (first && change.tainted) {
        const breaks = `${label(change)} is tainted by a create that failed, and its ${first} stops Terraform from making it again.`;
        const instead = `Look at it in Google Cloud, keep it with "terraform untaint ${change.address}", and deploy again.`;
        yield { ...refusal(change, breaks, instead), consents: [] };
      } else if (first) {
        const values = Object.fromEntries([first, ...others].map((path) => [path, false]));
        yield* walk(change, {
          paths: [first, ...others],
          stops: [{ name: "unprotect", says: `lift the deletion protection of ${label(change)}`, values }],
          end: { why: "Protection is read from the state as it was before the apply." },
        });
      }
      for (const { from: content, attribute } of changes.usersOf(change, "before")) {
        if (!PARENTS.includes(attribute)) continue;
        if (goes(content)) yield* [notAfter(remove, stepOf(content)), notAfter(stepOf(content), remove)];
        // What names its parent by name vanishes with it, and Terraform would notice only in the next plan.
        if (change.action === "replace" && stays(content))
          yield step(remove, {
            since: [{ at: content.address, op: "replaceWith", trigger: change.address }],
          });
      }
    }
  },
};
