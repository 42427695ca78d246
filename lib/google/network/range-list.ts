import { amendment, assuming, type Findings, type Rule, warning } from "../../core/findings";
import { isOn } from "../../core/value";
import { label } from "../label";
import {
  labelRanges,
  ownsRanges,
  type RangeEdit,
  rangeEdits,
  RANGES,
  secondaryRangesIn,
  SEND_EMPTY,
} from "./ranges";

/** The provider sends a subnetwork's whole list of ranges, and sends nothing for an empty list. */
export const rangeList: Rule = {
  id: "range-list",
  consentable: false,
  *find(changes) {
    for (const edit of rangeEdits(changes)) {
      const { subnet, stored } = edit;
      const { address: at } = subnet;
      if (!ownsRanges(changes, subnet)) {
        if (stored.length > 0)
          yield warning(
            subnet,
            `${label(subnet)} has ${labelRanges(stored)}, and its config has no list of ranges, so nothing is removed. To remove them write an empty list, with ${SEND_EMPTY} = true in HCL. To keep them, list them, or put ${RANGES} in ignore_changes.`,
          );
      } else {
        yield* completeList(edit);
      }
      // Dropping the flag again would show in the next plan.
      if (isOn(subnet.before, SEND_EMPTY) && !subnet.declares(SEND_EMPTY) && edit.wanted.length === 0) {
        yield amendment(subnet, [{ at, op: "freeze", path: SEND_EMPTY }]);
      }
    }
  },
};

function* completeList({ subnet, stored, wanted, foreign, added, removed }: RangeEdit): Findings {
  const { address: at } = subnet;
  const unchanged = added.length + removed.length === 0;
  const known = [...stored, ...added, ...foreign].map(({ name }) => name);
  yield assuming(
    unchanged
      ? { at, that: "settled", path: RANGES }
      : {
          at,
          that: "hasOnly",
          placedBy: "region",
          path: `${RANGES}.range_name`,
          values: known,
          otherwise: "has gained a secondary range outside Terraform since the last apply",
        },
  );

  if (foreign.length > 0) {
    const planned =
      subnet.declares(RANGES) || isOn(subnet.after, SEND_EMPTY) ? secondaryRangesIn(subnet.after) : foreign;
    const dropped = foreign.filter(({ name }) => !planned.some((range) => range.name === name));
    const fixes = {
      breaks: `GKE made ${labelRanges(dropped)} of ${label(subnet)}, and Terraform would try to remove what the config does not list.`,
      instead: `List them in ${RANGES} too.`,
    };
    const value = [...wanted, ...foreign].map(({ block }) => block);
    if (unchanged && dropped.length === 0) return;
    yield amendment(
      subnet,
      [unchanged ? { at, op: "freeze", path: RANGES } : { at, op: "set", path: RANGES, value }],
      dropped.length > 0 ? fixes : undefined,
    );
  } else if (wanted.length === 0 && !unchanged && !isOn(subnet.after, SEND_EMPTY)) {
    yield amendment(subnet, [{ at, op: "set", path: SEND_EMPTY, value: true }], {
      breaks: `${label(subnet)} would keep ${labelRanges(removed)}: the provider sends nothing for an empty list.`,
      instead: `Set ${SEND_EMPTY} to true.`,
    });
  }
}
