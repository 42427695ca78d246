import { type Change, comes, dependsOn, goes } from "../../core/change";
import type { Link } from "../../core/changes";
import { notAfter, type Rule, runsBefore, stepOf } from "../../core/findings";
import { finishReplacement } from "./deposed";
import { keepsName, NAMED_TYPES, nameHolders, ruleHeirs } from "./identity";
import { hasStandIn } from "./twins";
import { KEPT_IN_USE, linksTo, stillNames } from "./users";

/** Terraform deletes a resource before it updates the ones that used it, and Google refuses that. */
export const detachBeforeDelete: Rule = {
  id: "detach-before-delete",
  consentable: false,
  *find(changes) {
    for (const old of changes.ofType(...KEPT_IN_USE).filter(goes)) {
      for (const link of linksTo(changes, old).filter((one) => !hasStandIn(changes, one))) {
        const [leave, remove] = [stepOf(link.from, link.attribute), stepOf(old)];
        const why = "Terraform would delete it first, and Google deletes nothing that is in use.";
        if (goes(link.from)) {
          // Terraform orders two deletes only if the state links them. It also keeps create_before_destroy there, and a
          // deleted user with that flag makes a circle with the replacement of what it used.
          const isOrdered = comes(old)
            ? comes(link.from) || isPart(link)
            : dependsOn(link.from, old) && !link.from.createsFirst;
          yield isOrdered ? notAfter(leave, remove) : runsBefore(leave, remove, why);
        } else if (old.action === "replace" && old.createsFirst) {
          yield notAfter(leave, remove);
        } else if (!stillNames(changes, link)) {
          yield runsBefore(leave, remove, why);
        }
      }
    }
    for (const [at, heir] of changes.fact(ruleHeirs))
      yield runsBefore(
        stepOf(changes.at(at) as Change),
        stepOf(heir),
        "Its name, or its IP and ports, have to be free first.",
      );
    for (const change of changes.all.filter(({ hasDeposed, action }) => hasDeposed && action === "replace"))
      yield* finishReplacement(changes, change);
    const losesName = (one: Change): boolean => goes(one) && !keepsName(changes, one);
    for (const wanted of changes.ofType(...NAMED_TYPES).filter(comes)) {
      for (const old of nameHolders(changes, wanted).filter((one) => one !== wanted && losesName(one)))
        yield runsBefore(stepOf(old), stepOf(wanted), "Its name has to be free first.");
    }
  },
};

/** An entry goes with its map, and a pool with its cluster. */
function isPart({ attribute }: Link): boolean {
  return ["map", "cluster"].includes(attribute);
}
