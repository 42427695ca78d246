import { type Cidr, contains, formatCidr, parseCidr } from "../../core/cidr";
import { timestampProblems } from "../limits/timestamp";
import {
  blocksOf,
  isAbsent,
  isUnknown,
  type Limits,
  quote,
  repeats,
  type Spelling,
  textOf,
} from "../limits/values";

const PRIVATE = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"].map((text) => parseCidr(text) as Cidr);

export const sqlInstanceLimits: Limits = (instance, spell) => {
  const networks = blocksOf(instance.settings)
    .flatMap((settings) => blocksOf(settings.ip_configuration))
    .flatMap((configuration) => blocksOf(configuration.authorized_networks));
  const known = networks
    .filter(({ value }) => !isUnknown(value))
    .map(({ value }) => ({ value, cidr: parseCidr(textOf(value) ?? "") }));
  const attribute = spell("authorized_networks");

  return [
    ...known.flatMap(({ value, cidr }) => {
      const problem = networkProblem(cidr, spell);
      return problem ? [`${attribute} has ${quote(value)}, which ${problem}`] : [];
    }),
    ...repeats(known, ({ cidr }) => cidr && formatCidr(cidr)).map(
      (group) =>
        `${attribute} has the same network ${group.length} times: ${group.map(({ value }) => quote(value)).join(", ")}. Keep one entry for it.`,
    ),
    ...networks
      .filter((network) => !isAbsent(network.expiration_time))
      .flatMap((network) =>
        timestampProblems(
          `The ${spell("expiration_time")} of authorized network ${quote(network.value)}`,
          network.expiration_time,
        ),
      ),
  ];
};

function networkProblem(cidr: Cidr | undefined, spell: Spelling): string | undefined {
  if (!cidr) {
    return `is not an IP address or range. Write one IPv4 address or CIDR range, such as "203.0.113.7" or "203.0.113.0/24".`;
  }
  if (cidr.version === 6) return "is IPv6. Cloud SQL authorizes only IPv4: use the client's IPv4 address.";
  // A range that merely includes private addresses, such as 0.0.0.0/0, is accepted.
  const range = PRIVATE.find((outer) => contains(outer, cidr));
  return (
    range &&
    `is in the private range ${formatCidr(range)}. Cloud SQL rejects those: use the client's public address, or remove the entry and connect through ${spell("private_network")}.`
  );
}
