import { type Change, cloudName, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Findings, runsBefore, step, stepOf } from "../../core/findings";
import { lastName, mapLeaves, textAt, textsAt } from "../../core/value";
import { stopOf, walk } from "../../core/walk";
import { label } from "../label";

/**
 * A replacement that created first and then failed has left its old object in the state. Terraform would delete that
 * after the next replacement, which on a revert needs its name. So the failed one is finished first.
 */
export function* finishReplacement(changes: Changes, change: Change): Findings {
  const finish = stopOf(change, "", "deposed");
  yield step(finish, { says: `delete the object that an earlier replacement of ${label(change)} has left` });
  yield runsBefore(finish, stepOf(change), "Terraform would delete that last, and it may have the name.");

  const [name, id] = [textAt(change.after, "name"), textAt(change.before, "id") ?? ""];
  for (const { from: user, path, attribute } of changes.usersOf(change, "after")) {
    const old = user.before?.[attribute] ?? null;
    const kept = textsAt(user.after, attribute).map(lastName);
    // The state does not show the old object's name. A link to it is one to nothing that we know, and is given up.
    const isLeft = (link: string): boolean =>
      lastName(link) === name ||
      (link !== "" &&
        changes.named(link, path, user, "before").length === 0 &&
        !kept.includes(lastName(link)));
    const value = mapLeaves(old, (leaf) => (typeof leaf === "string" && isLeft(leaf) ? id : leaf));
    if (!stays(user) || path !== attribute || value === old || name === cloudName(change)) continue;
    const stop = {
      name: "deposed",
      says: `point ${label(user)} at ${label(change)}`,
      values: { [attribute]: value },
    };
    yield* walk(user, { paths: [attribute], stops: [stop] });
  }
}
