import type { Attributes } from "../../core/value";
import { isAbsent, isUnknown, type Limits, membersOf, quote, type Spelling, textOf } from "../limits/values";

const MOST_PORTS = 5;
const HIGHEST_PORT = 65535;
const PROTOCOLS_WITH_PORTS = ["TCP", "UDP", "SCTP"];
const VPN_PORTS = [500, 4500];

/** What a rule forwards to decides how it may name its ports. */
type Kind = "backend service" | "proxy" | "target pool" | "VPN gateway" | "Private Service Connect";

const TARGETS: [RegExp, Kind][] = [
  [/\/target(Https?|Tcp|Ssl)Proxies\//, "proxy"],
  [/\/targetPools\//, "target pool"],
  [/\/targetVpnGateways\//, "VPN gateway"],
  [/\/serviceAttachments\/|^all-apis$|^vpc-sc$/, "Private Service Connect"],
];

type PortAttribute = "ports" | "port_range" | "all_ports";

/** The three attributes that name ports. */
interface PortSettings {
  /** Those that are certain to be set. */
  readonly set: PortAttribute[];
  /** Those that may turn out to be set. */
  readonly unknown: PortAttribute[];
  readonly ports: unknown[];
  readonly range: string | undefined;
  /** Names attributes with their values, for a message. */
  readonly show: (attributes: PortAttribute[]) => string;
}

function forwardingRuleLimits(global: boolean): Limits {
  return (rule, spell) => {
    const settings = portSettingsOf(rule, spell);
    // These three describe one mistake in different words, so only the most specific is reported.
    const combination =
      kindProblem(kindOf(rule, global), settings, spell) ??
      protocolProblem(textOf(rule.ip_protocol), settings, spell) ??
      exclusivityProblem(settings);
    return syntaxProblems(settings, spell).concat(combination ?? []);
  };
}

export const regionalForwardingRuleLimits = forwardingRuleLimits(false);
export const globalForwardingRuleLimits = forwardingRuleLimits(true);

function portSettingsOf(rule: Attributes, spell: Spelling): PortSettings {
  // Only a rule that exists has a self link. Its port range may be Google's answer and not the user's choice.
  const carriedOver = textOf(rule.self_link) !== undefined && !isAbsent(rule.port_range);
  const ports = membersOf(rule.ports);
  const range = carriedOver ? undefined : textOf(rule.port_range);
  const shown = {
    ports: ports.length > 0 && `[${ports.map(quote).join(", ")}]`,
    port_range: range !== undefined && quote(range),
    all_ports: textOf(rule.all_ports) === "true" && "true",
  };
  const names = Object.keys(shown) as PortAttribute[];
  return {
    set: names.filter((name) => shown[name]),
    unknown: names.filter((name) => isUnknown(rule[name]) || (name === "port_range" && carriedOver)),
    ports,
    range,
    show: (attributes) => attributes.map((name) => `${spell(name)} = ${String(shown[name])}`).join(" and "),
  };
}

function kindOf(rule: Attributes, global: boolean): Kind | undefined {
  // A rule needs a backend service or a target, so without a target even an unknown service must be set.
  // An external one may leave its ports out, as the provider's acceptance test of regional steering does.
  const scheme = textOf(rule.load_balancing_scheme)?.toUpperCase();
  if (isAbsent(rule.target))
    return isAbsent(rule.backend_service) || scheme !== "INTERNAL" ? undefined : "backend service";
  // A service mesh has no load balancer, and is not held to the ports of one.
  if (scheme === "INTERNAL_SELF_MANAGED" || (global && isUnknown(rule.load_balancing_scheme)))
    return undefined;
  const target = textOf(rule.target) ?? "";
  const named = TARGETS.find(([path]) => path.test(target))?.[1];
  if (named) return named;
  // Private Service Connect sets the scheme to "", which is not the same as leaving it to its default.
  const proxied = global
    ? scheme !== undefined || rule.load_balancing_scheme === undefined
    : scheme?.endsWith("_MANAGED");
  return proxied ? "proxy" : undefined;
}

export function parsePorts(text: string | undefined): { from: number; to: number } | undefined {
  const match = /^(\d+)(?:-(\d+))?$/.exec(text ?? "");
  const from = Number(match?.[1]);
  const to = Number(match?.[2] ?? from);
  return from >= 1 && from <= to && to <= HIGHEST_PORT ? { from, to } : undefined;
}

function syntaxProblems({ ports, range }: PortSettings, spell: Spelling): string[] {
  const problems = ports
    .filter((port) => !isUnknown(port) && !parsePorts(textOf(port)))
    .map(
      (port) =>
        `${spell("ports")} has ${quote(port)}, which is not a port. Give each port as an entry of its own, from 1 to ${HIGHEST_PORT}, such as ["80", "443"].`,
    );
  // The attribute is a set, so a repeated port counts once, and an unknown one may be a repeat.
  const count = new Set(ports.flatMap((port) => textOf(port) ?? [])).size;
  if (count > MOST_PORTS) {
    problems.push(
      `${spell("ports")} has ${count} ports, but a rule takes at most ${MOST_PORTS}. Replace it with ${spell("all_ports")} = true, or spread the ports over several rules.`,
    );
  }
  if (range !== undefined && !parsePorts(range)) {
    problems.push(
      `${spell("port_range")} ${quote(range)} is not a port or a range. Write one port or one rising range from 1 to ${HIGHEST_PORT}, such as "443" or "8000-8080".`,
    );
  }
  return problems;
}

function kindProblem(kind: Kind | undefined, settings: PortSettings, spell: Spelling): string | undefined {
  const { set, unknown, range, show } = settings;
  const portRange = spell("port_range");
  if (kind === undefined) return undefined;
  if (kind === "backend service") {
    return set.length + unknown.length === 0
      ? `An internal rule with a ${spell("backend_service")} must name its ports: to Google, no ports is an error, not all ports. Set ${spell("all_ports")} = true to forward every port, or list up to ${MOST_PORTS} in ${spell("ports")}.`
      : undefined;
  }
  if (kind === "Private Service Connect") {
    return set.length > 0
      ? `A ${kind} rule takes no ports, but this one has ${show(set)}. Remove ${set.map(spell).join(" and ")}.`
      : undefined;
  }
  const misplaced = set.filter((name) => name !== "port_range");
  if (misplaced.length > 0) {
    const fix = kind === "target pool" ? "one range, or leave it out to forward every port" : "one port";
    return `A rule for a ${kind} takes only ${portRange}, but this one has ${show(misplaced)}. Instead, set ${portRange} to ${fix}.`;
  }
  if (kind === "proxy" && range === undefined && !unknown.includes("port_range")) {
    return `A rule for a proxy needs exactly one port, but this one has none. Set ${portRange}, for example to "443".`;
  }
  const span = parsePorts(range);
  if (span && kind === "proxy" && span.from !== span.to) {
    return `A rule for a proxy takes exactly one port, but this one has ${show(set)}. Make one rule for each port.`;
  }
  if (span && kind === "VPN gateway" && (span.from !== span.to || !VPN_PORTS.includes(span.from))) {
    return `A rule for a VPN gateway takes only port ${VPN_PORTS.join(" or ")}, but this one has ${show(set)}. Make one rule for each of the two.`;
  }
  return undefined;
}

function protocolProblem(
  protocol: string | undefined,
  { set, unknown, show }: PortSettings,
  spell: Spelling,
): string | undefined {
  if (protocol === undefined || PROTOCOLS_WITH_PORTS.includes(protocol.toUpperCase())) return undefined;
  const given = `${spell("ip_protocol")} ${quote(protocol)}`;
  const numbered = set.filter((name) => name !== "all_ports");
  if (protocol.toUpperCase() === "L3_DEFAULT" && ![...set, ...unknown].includes("all_ports")) {
    const instead = numbered.length > 0 ? ` in place of ${show(numbered)}` : "";
    return `${given} works only on all ports. Set ${spell("all_ports")} = true${instead}.`;
  }
  return numbered.length > 0
    ? `${given} has no port numbers, but the rule has ${show(numbered)}. Remove that, or use one of ${PROTOCOLS_WITH_PORTS.join(", ")}.`
    : undefined;
}

function exclusivityProblem({ set, show }: PortSettings): string | undefined {
  return set.length > 1
    ? `The rule has ${show(set)}, but these exclude each other. Keep only one.`
    : undefined;
}
