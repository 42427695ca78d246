import { type Change, comes, stays } from "../../core/change";
import type { Changes, Link } from "../../core/changes";
import { groupBy } from "../../core/collections";
import { type Findings, notAfter, type Rule, runsBefore, startOf, step, stepOf } from "../../core/findings";
import type { Written } from "../../core/step";
import { isBlank, isObject, type Path, Unknown, type Value } from "../../core/value";
import { type Stop, stopOf, walk } from "../../core/walk";
import { overlapOf, roomFor, routeOf } from "../certificates/overlap";
import { label } from "../label";
import { asAttribute, type Named, referenceTo } from "../references";
import { lifeOf, removalOf, standIns } from "./twins";

/** Google deletes nothing that is in use, and two objects cannot share a name. A temporary twin stands in. */
export const replaceInUse: Rule = {
  id: "replace-in-use",
  consentable: false,
  *find(changes) {
    const all = changes.fact(standIns);
    const links = [...all.values()].flatMap((one) => one.links);
    for (const shared of groupBy(links, ({ from, attribute }) => `${from.address} ${attribute}`).values())
      yield* moveUser(
        changes,
        shared[0] as Link,
        new Map(shared.map(({ to }) => [to, all.get(to)?.twin as Change])),
      );

    for (const [change, { twin, links }] of all) {
      yield step(stepOf(change), {
        why: `Google deletes nothing that is in use, so ${label(twin)} stands in.`,
      });
      for (const { from, attribute } of links)
        yield runsBefore(stepOf(from, attribute), removalOf(twin), "Google deletes nothing that is in use.");
      if (twin.before) continue;
      yield* lifeOf(twin, change);
      for (const { to } of changes.links(change, "after"))
        if (comes(to)) yield notAfter(stepOf(to), stepOf(twin));
      for (const { from, attribute } of links) yield notAfter(stepOf(twin), startOf(from, attribute));
    }
  },
};

/** Takes one attribute of a user to the twins of what it names, and back. */
function* moveUser(
  changes: Changes,
  { from: user, attribute, path }: Link,
  twins: Map<Change, Change>,
): Findings {
  const { now, goal, gates } = routeOf(changes, user, attribute);
  const between = goal.map((item): Named => {
    const target = item.target && twins.get(item.target);
    return target ? { target, value: referenceTo(target.address) } : item;
  });
  const [originals, temporary] = [[...twins.keys()], [...twins.values()]].map((list) =>
    list.map((one) => label(one)).join(" and "),
  );
  const value =
    path === attribute ? asAttribute(user, attribute, between) : inBlocks(changes, user, attribute, twins);
  const lend = overlapOf(changes, user, attribute, now, between);
  const back = overlapOf(changes, user, attribute, between, goal);
  const leave = lend
    ? `detach the old ${originals} from ${label(user)}`
    : `point ${label(user)} at the temporary ${temporary}`;
  const stops: Stop[] = [
    ...(lend
      ? [{ ...lend, name: "add twin", says: `attach the temporary ${temporary} to ${label(user)}` }]
      : []),
    { name: "twin", says: leave, values: { [attribute]: value } },
    ...(back ? [{ ...back, name: "add new", says: `attach the new ${originals} to ${label(user)}` }] : []),
  ];
  const says = back ? `detach ${temporary} from ${label(user)}` : `point ${label(user)} back at ${originals}`;
  yield* roomFor(user, attribute, stops);
  yield* walk(user, { paths: [attribute], stops, gates, end: stays(user) ? { says } : {} });
  for (const original of twins.keys()) {
    yield runsBefore(stopOf(user, attribute, "twin"), stepOf(original));
    if (stays(user)) yield notAfter(stepOf(original), stepOf(user, attribute));
  }
}

/** A whole list of blocks as a config writes it, with the twins in place of their originals. */
function inBlocks(changes: Changes, user: Change, attribute: string, twins: Map<Change, Change>): Written {
  const side = stays(user) ? "after" : "before";
  const write = (value: Value | undefined, path: Path): Written => {
    if (Array.isArray(value)) return value.map((item) => write(item, path));
    if (isObject(value)) {
      // A state has a zero value for all that is unset, and Google takes some settings only apart.
      const isSet = ([name, item]: [string, Value | undefined]): boolean =>
        !isBlank(item) ||
        (item !== null && item !== "" && !Array.isArray(item) && user.declares(`${path}.${name}`));
      const entries = Object.entries(value).filter(isSet);
      return Object.fromEntries(
        entries.map(([name, item]) => [name, write(item, `${path}.${name}`)]),
      ) as Value;
    }
    const [target] = changes.named(value ?? null, path, user, side);
    const referred = target && (twins.get(target) ?? (value instanceof Unknown ? target : undefined));
    return referred ? referenceTo(referred.address) : (value ?? null);
  };
  return write(user[side]?.[attribute], attribute);
}
