import { type Cidr, formatCidr, overlaps, parseCidr } from "../../core/cidr";
import type { Attributes } from "../../core/value";
import {
  blocksOf,
  isAbsent,
  isUnknown,
  type Limits,
  membersOf,
  quote,
  repeats,
  type Spelling,
  textOf,
} from "../limits/values";

const MOST_SECONDARY_RANGES = 170;
const LONGEST_PREFIX = 29;
const RANGE_NAME = /^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/;

// Google also bars 255.255.255.255/32, yet lists 240.0.0.0/4, which holds it, among the valid ranges.
const RESERVED = Object.entries({
  "0.0.0.0/8": "the local network",
  "127.0.0.0/8": "loopback",
  "169.254.0.0/16": "link-local addresses",
  "199.36.153.4/30": "restricted.googleapis.com",
  "199.36.153.8/30": "private.googleapis.com",
  "224.0.0.0/4": "multicast",
}).map(([text, use]) => ({ text, use, cidr: parseCidr(text) as Cidr }));

interface Range {
  /** The range and its value, as a message names them. */
  readonly label: string;
  readonly text: string;
  readonly cidr: Cidr | undefined;
}

export const subnetworkLimits: Limits = (subnet, spell) => {
  const secondary = blocksOf(subnet.secondary_ip_range);
  const owners = [
    { block: subnet, name: "The primary range" },
    ...secondary.map((block) => ({ block, name: `Secondary range ${quote(block.range_name)}` })),
  ];
  const ranges = owners.flatMap(({ block, name }): Range[] => {
    const text = textOf(block.ip_cidr_range);
    return text ? [{ label: `${name} (${quote(text)})`, text, cidr: parseCidr(text) }] : [];
  });
  const mayLackIpv4 = subnet.stack_type === "IPV6_ONLY" || isUnknown(subnet.stack_type);

  return [
    ...owners
      .filter(({ block }) => isAbsent(block.ip_cidr_range) && isAbsent(block.reserved_internal_range))
      .filter(({ block }) => block !== subnet || !mayLackIpv4)
      .map(
        ({ name }) =>
          `${name} has no addresses. Set its ${spell("ip_cidr_range")} or its ${spell("reserved_internal_range")}.`,
      ),
    ...ranges.flatMap((range) => rangeProblem(range, spell) ?? []),
    ...overlapProblems(ranges),
    ...nameProblems(secondary, spell),
    ...countProblems(membersOf(subnet.secondary_ip_range).length, spell),
  ];
};

function rangeProblem({ label, text, cidr }: Range, spell: Spelling): string | undefined {
  const attribute = spell("ip_cidr_range");
  if (cidr?.version !== 4 || !text.includes("/")) {
    return `${label} is not an IPv4 range. Write its ${attribute} as an address and a prefix length, such as "10.0.0.0/20".`;
  }
  if (cidr.prefix > LONGEST_PREFIX) {
    return `${label} is too small: Google's smallest range is a /${LONGEST_PREFIX}. Use a prefix length of ${LONGEST_PREFIX} or less.`;
  }
  if (formatCidr(cidr) !== text) {
    return `${label} has host bits set: a range must start at its first address. Write "${formatCidr(cidr)}", or use a longer prefix.`;
  }
  const reserved = RESERVED.find((other) => overlaps(cidr, other.cidr));
  return (
    reserved &&
    `${label} overlaps ${reserved.text}, which is reserved for ${reserved.use}. Choose a range outside it, such as a part of 10.0.0.0/8.`
  );
}

function overlapProblems(ranges: Range[]): string[] {
  const sorted = ranges
    .flatMap(({ label, cidr }) => (cidr?.version === 4 ? [{ label, cidr }] : []))
    .sort((a, b) => Number(a.cidr.first - b.cidr.first) || a.cidr.prefix - b.cidr.prefix);
  const problems: string[] = [];
  // CIDR blocks either nest or are apart, so in this order only the last outermost one can hold the next.
  let outer: (typeof sorted)[number] | undefined;
  for (const range of sorted) {
    if (outer && overlaps(outer.cidr, range.cidr)) {
      const other = outer.label.charAt(0).toLowerCase() + outer.label.slice(1);
      problems.push(
        `${range.label} overlaps ${other}, but no two ranges of a network may share an address. Move one of them to a free range.`,
      );
    } else {
      outer = range;
    }
  }
  return problems;
}

function nameProblems(secondary: Attributes[], spell: Spelling): string[] {
  const attribute = spell("range_name");
  const names = secondary
    .filter((range) => !isUnknown(range.range_name))
    .map((range) => textOf(range.range_name));
  return [
    ...names
      .filter((name) => !RANGE_NAME.test(name ?? ""))
      .map(
        (name) =>
          `${attribute} ${quote(name)} is not a valid name. Use 1 to 63 lower-case letters, digits and hyphens, with a letter first and no hyphen last.`,
      ),
    ...repeats(names, (name) => name).map(
      (group) =>
        `${attribute} ${quote(group[0])} is used ${group.length} times, but must be unique in a subnetwork. Give each range its own name.`,
    ),
  ];
}

function countProblems(count: number, spell: Spelling): string[] {
  if (count <= MOST_SECONDARY_RANGES) return [];
  return [
    `${spell("secondary_ip_range")} has ${count} ranges, but a subnetwork takes at most ${MOST_SECONDARY_RANGES}. Move some to another subnetwork.`,
  ];
}
