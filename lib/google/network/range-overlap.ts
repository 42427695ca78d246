import { refusal, type Rule } from "../../core/findings";
import { label } from "../label";
import { type Allocation, overlappingAllocations } from "./address-space";
import { labelRanges } from "./ranges";

function named({ subnet, range, text }: Allocation): string {
  return `${range ? labelRanges([range]) : `the primary range ${text}`} of ${label(subnet)}`;
}

/** No two ranges of a network may overlap, whichever subnetworks they are in. */
export const rangeOverlap: Rule = {
  id: "range-overlap",
  consentable: false,
  *find(changes) {
    for (const pair of changes.fact(overlappingAllocations)) {
      if (pair.some(({ fate }) => fate === "goes")) continue;
      const [fresh, other] = pair[0].fate === "comes" ? pair : [pair[1], pair[0]];
      yield refusal(
        fresh.subnet,
        `Google would reject ${named(fresh)}, because it overlaps ${named(other)}.`,
        "Choose a CIDR that is free in the network, or remove the other range in the same edit.",
      );
    }
  },
};
