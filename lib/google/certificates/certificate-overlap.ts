import { stays } from "../../core/change";
import type { Rule } from "../../core/findings";
import { walk } from "../../core/walk";
import { label } from "../label";
import { hasStandIn } from "../replacing/twins";
import { FORWARDING_RULES, MAP_ENTRY } from "../types";
import { CAPACITY, overlapOf, roomFor, routeOf } from "./overlap";
import { DIRECT_ATTRIBUTES, TLS_PROXIES } from "./serving";

/** A managed certificate takes time to be issued, and a classic one is issued only while it is attached. */
export const certificateOverlap: Rule = {
  id: "certificate-overlap",
  consentable: false,
  phasedBy(change, changes) {
    if (change.type === MAP_ENTRY) return ["certificates"];
    if (TLS_PROXIES.includes(change.type)) return DIRECT_ATTRIBUTES.filter((name) => change.declares(name));
    const targets = FORWARDING_RULES.includes(change.type) ? changes.targets(change, "before", "target") : [];
    return targets.some(({ type }) => TLS_PROXIES.includes(type)) ? ["target"] : [];
  },
  *find(changes) {
    for (const holder of changes.ofType(...TLS_PROXIES, MAP_ENTRY).filter(({ before }) => before)) {
      for (const attribute in CAPACITY) {
        // The way to a twin and back has its own overlaps.
        if (changes.links(holder, "before", attribute).some((link) => hasStandIn(changes, link))) continue;
        const { now, goal, gates } = routeOf(changes, holder, attribute);
        const stop = overlapOf(changes, holder, attribute, now, goal);
        if (!stop) continue;
        const says = stays(holder) ? `detach the old certificates from ${label(holder)}` : undefined;
        const end = { says, why: "The old certificates serve until the new ones do." };
        yield* roomFor(holder, attribute, [stop]);
        yield* walk(holder, { paths: [attribute], stops: [stop], gates, end });
      }
    }
  },
};
