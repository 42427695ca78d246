import { goes } from "../../core/change";
import { type Normaliser, refusal, revision } from "../../core/findings";
import { textAt } from "../../core/value";
import { label, replacementCause } from "../label";
import { sameName } from "../links";

/** From provider 7.33 most types have a `deletion_policy`, which a delete reads from the state. */
export const deletionPolicy: Normaliser = {
  id: "deletion-policy",
  consentable: false,
  *normalise(changes) {
    for (const change of changes.all) {
      const policy = textAt(change.before, "deletion_policy");
      if ((policy !== "PREVENT" && policy !== "ABANDON") || !goes(change)) continue;
      const cause = `${replacementCause(change)} would delete ${label(change)}`;
      const instead = 'If it is meant to go, first deploy it as it is today with deletion_policy = "DELETE".';
      if (policy === "PREVENT") {
        yield refusal(change, `${cause}, and its deletion_policy would stop the apply half way.`, instead);
      } else if (change.action === "delete") {
        // It only leaves the state, so nothing has to make way for it.
        yield revision(change.address, undefined);
      } else if (sameName(change.before, change.after)) {
        yield refusal(
          change,
          `${cause} from the state only, so Google would find the new one's name taken.`,
          instead,
        );
      }
    }
  },
};
