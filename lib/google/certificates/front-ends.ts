/** Where clients arrive, and which proxy they meet there before and after. */

import { type Change, comes, stays } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { groupBy } from "../../core/collections";
import { startOf, stepOf } from "../../core/findings";
import type { StepId } from "../../core/step";
import { keepsName, ruleHeirs } from "../replacing/identity";
import { FORWARDING_RULES } from "../types";
import { TLS_PROXIES } from "./serving";

/** A proxy that serves now, and the one that serves in its place afterwards, which may be the same. */
export interface Succession {
  readonly proxy: Change;
  readonly next: Change;
  /** The steps in which forwarding rules leave it, or in which it is made anew. None where it stays in its place. */
  readonly gates: StepId[];
}

export function rulesOf(changes: Changes, proxy: Change, side: Side): Change[] {
  return changes
    .usersOf(proxy, side)
    .map(({ from }) => from)
    .filter(({ type }) => FORWARDING_RULES.includes(type));
}

/** Where a rule's clients end up: by the rule itself or its heir, or by a new rule that leads to the same proxy. */
function nextProxy(changes: Changes, rule: Change): Change | undefined {
  const heir = rule.after ? rule : changes.fact(ruleHeirs).get(rule.address);
  if (heir) return changes.targets(heir, "after", "target")[0];
  const [proxy] = changes.targets(rule, "before", "target");
  const same = proxy && [
    proxy,
    ...changes.ofType(proxy.type).filter(({ declaredAt }) => declaredAt === proxy.address),
  ];
  return same?.find((one) => rulesOf(changes, one, "after").some(comes));
}

export function successions(changes: Changes): Succession[] {
  const moves = changes.ofType(...FORWARDING_RULES).flatMap((rule) => {
    const [[proxy], next] = [changes.targets(rule, "before", "target"), nextProxy(changes, rule)];
    if (!proxy || !next || (proxy === next && stays(proxy))) return [];
    return [proxy, next].every(({ type }) => TLS_PROXIES.includes(type)) ? [{ rule, proxy, next }] : [];
  });
  const left = [...groupBy(moves, ({ proxy, next }) => `${proxy.address} ${next.address}`).values()].flatMap(
    (group) => {
      const gates = group.map(({ rule }) => startOf(rule, "target"));
      return group.slice(0, 1).map(({ proxy, next }) => ({ proxy, next, gates }));
    },
  );
  const staying = changes.ofType(...TLS_PROXIES).filter(stays);
  const remade = changes
    .ofType(...TLS_PROXIES)
    .filter((proxy) => comes(proxy) && isOwnFrontEnd(changes, proxy));
  return [
    ...left,
    ...staying.map((proxy) => ({ proxy, next: proxy, gates: [] })),
    ...remade.map((proxy) => ({ proxy, next: proxy, gates: [stepOf(proxy)] })),
  ];
}

/** A proxy that keeps its name, and has no forwarding rule before the edit or none after, may have one in another stack. */
function isOwnFrontEnd(edit: Changes, proxy: Change): boolean {
  const lacksRule = (side: Side): boolean => rulesOf(edit, proxy, side).length === 0;
  return (stays(proxy) || keepsName(edit, proxy)) && (lacksRule("before") || lacksRule("after"));
}

/** The proxy that each lasting front end has before the apply, and after it. */
export function frontEnds(apply: Changes, edit: Changes): [Change, Change][] {
  const nextsOf = (rule: Change): Change[] => {
    const next = nextProxy(edit, edit.at(rule.address) ?? rule);
    if (!next) return [];
    return rule.after ? apply.targets(rule, "after", "target") : [apply.at(next.address) ?? next];
  };
  return apply.ofType(...TLS_PROXIES).flatMap((proxy) => {
    const itself = isOwnFrontEnd(edit, edit.at(proxy.address) ?? proxy) ? [proxy] : [];
    const nexts = new Set([...itself, ...rulesOf(apply, proxy, "before").flatMap(nextsOf)]);
    return [...nexts].map((next): [Change, Change] => [proxy, next]);
  });
}
