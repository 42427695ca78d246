/** What the library and the simulator take to be true of Google, though no source says so. */

import { caseNamed } from "../test/cases";
import {
  certificateMap,
  certificates,
  internalBalancer,
  MAP,
  network,
  PODS,
  rangeList,
  selfManaged,
  SERVICES,
} from "../test/cases/parts";
import { withCertificate } from "../test/cases/proxy";
import { wwwRenewed } from "../test/fixtures/certificates";
import { edit, type Resources, stackOf } from "../test/harness/app-spec";
import { prefixed } from "./names";
import { Questions, type Request } from "./questions";
import { forGoogle } from "./stacks";
import type { Trial } from "./trial";

interface Assumption {
  readonly name: string;
  /** What follows if Google says otherwise. */
  readonly otherwise: string;
  readonly needs: Resources;
  holds(ask: Questions): Promise<boolean>;
}

interface Rule {
  readonly needs: Resources;
  readonly name: string;
  readonly isGlobal?: boolean;
  readonly isInternal?: boolean;
}

const INTERNAL: Rule = { needs: internalBalancer({ ports: ["80"] }), name: "ilb", isInternal: true };
const REGIONAL: Rule = {
  needs: stackOf(caseNamed("an external regional rule gets another port").before).resources,
  name: "nlb",
};
const GLOBAL: Rule = { needs: withCertificate, name: "front", isGlobal: true };

const MAPS = "locations/global/certificateMaps";
const behindMap = { ...edit(withCertificate, { proxy: { certificateMap: MAP } }), ...certificateMap() };
const twoCertificates = {
  ...edit(withCertificate, { proxy: { sslCertificates: certificates("old", "renewed") } }),
  renewed: selfManaged("renewed", wwwRenewed),
};
const twoRanges = network({ ...PODS, ...SERVICES });

/** As the provider sends it: with no `global` in the path, and no empty list in the body. */
function settingCertificates(ask: Questions, ...names: string[]): Request {
  const sslCertificates = names.map((name) => ask.link("global/sslCertificates", name));
  const body = names.length > 0 ? { sslCertificates } : {};
  return ["POST", `${ask.path("targetHttpsProxies", "web")}/setSslCertificates`, body];
}

function entryOf(ask: Questions): string {
  return ask.path(`${ask.path(MAPS, "map")}/certificateMapEntries`, "entry");
}

async function settingRanges(ask: Questions, ranges: Record<string, string>): Promise<Request> {
  const path = ask.path(`${ask.region}/subnetworks`, "nodes");
  const { fingerprint } = await ask.get(path);
  return ["PATCH", path, { fingerprint, secondaryIpRanges: rangeList(ranges) }];
}

interface IpRequests {
  readonly ip?: string;
  readonly reserve: (as?: string) => Request;
  readonly release: Request;
  readonly deleteRule: Request;
  readonly remakeRule: Request;
}

async function requestsFor(ask: Questions, { name, isGlobal, isInternal }: Rule): Promise<IpRequests> {
  const scope = isGlobal ? "global" : ask.region;
  const [rules, addresses] = [`${scope}/forwardingRules`, `${scope}/addresses`];
  const live = await ask.get(ask.path(rules, name));
  const place = isInternal ? { addressType: "INTERNAL", subnetwork: live.subnetwork } : {};
  const settings = [
    "name",
    "IPAddress",
    "IPProtocol",
    "loadBalancingScheme",
    "ports",
    "portRange",
    "target",
    "backendService",
    "network",
    "subnetwork",
  ];
  return {
    ip: live.IPAddress,
    reserve: (as = "kept") => ["POST", addresses, { name: ask.name(as), address: live.IPAddress, ...place }],
    release: ["DELETE", ask.path(addresses, "kept")],
    deleteRule: ["DELETE", ask.path(rules, name)],
    remakeRule: ["POST", rules, Object.fromEntries(settings.map((field) => [field, live[field]]))],
  };
}

function promotion(kind: string, rule: Rule): Assumption {
  return {
    name: `the ephemeral IP of ${kind} rule can be reserved, and given to its successor`,
    otherwise: `keep-ip cannot keep the IP of ${kind} rule that is replaced.`,
    needs: rule.needs,
    async holds(ask) {
      const { ip, reserve, deleteRule, remakeRule } = await requestsFor(ask, rule);
      if (!(await ask.accepts(`Reserving ${ip}`, ...reserve()))) return false;
      await ask.prepare(...deleteRule);
      return ask.accepts(`Making the rule again with ${ip}`, ...remakeRule);
    },
  };
}

const ASSUMPTIONS: Assumption[] = [
  {
    name: "a proxy's certificates can be cleared behind a map",
    otherwise: "certificate-map cannot finish: the old certificates have to stay on the proxy.",
    needs: behindMap,
    async holds(ask) {
      if (!(await ask.accepts("Clearing them", ...settingCertificates(ask)))) return false;
      const { sslCertificates = [] } = await ask.get(ask.path("global/targetHttpsProxies", "web"));
      return ask.note(
        `Certificates left on the proxy: ${sslCertificates.length}.`,
        sslCertificates.length === 0,
      );
    },
  },
  {
    name: "a map's entry becomes active before the map is attached",
    otherwise: "certificate-map waits for the entry before it attaches the map, and would wait in vain.",
    needs: certificateMap(),
    holds: (ask) => ask.becomes("The entry", entryOf(ask), "ACTIVE"),
  },
  {
    name: "a certificate can be deleted just after it is detached",
    otherwise: "A phase that deletes may fail if it follows a detach at once, and would need a wait.",
    needs: twoCertificates,
    async holds(ask) {
      await ask.prepare(...settingCertificates(ask, "renewed"));
      return ask.accepts("Deleting it", "DELETE", ask.path("global/sslCertificates", "old"));
    },
  },
  {
    name: "a map can be deleted just after it is detached",
    otherwise: "With a soak of 0, the phase that deletes a map may fail, and would need a wait.",
    needs: behindMap,
    async holds(ask) {
      await ask.prepare("POST", `${ask.path("global/targetHttpsProxies", "web")}/setCertificateMap`, {});
      return (
        (await ask.accepts("Deleting its entry", "DELETE", entryOf(ask))) &&
        ask.accepts("Deleting the map", "DELETE", ask.path(MAPS, "map"))
      );
    },
  },
  promotion("an internal", INTERNAL),
  promotion("an external regional", REGIONAL),
  promotion("a global", GLOBAL),
  {
    name: "an IP cannot be reserved twice",
    otherwise: "keep-ip need not look for somebody else's reservation before it makes its own.",
    needs: INTERNAL.needs,
    async holds(ask) {
      const { ip, reserve } = await requestsFor(ask, INTERNAL);
      await ask.prepare(...reserve());
      return ask.refuses(`Reserving ${ip} again`, ...reserve("again"));
    },
  },
  {
    name: "an address cannot be released while a rule has its IP",
    otherwise: "An edit that deletes such an address is refused or put in order for no reason.",
    needs: REGIONAL.needs,
    async holds(ask) {
      const { ip, reserve, release } = await requestsFor(ask, REGIONAL);
      await ask.prepare(...reserve());
      return ask.refuses(`Releasing ${ip}`, ...release);
    },
  },
  {
    name: "a range cannot be renamed in one request",
    otherwise: "secondary-range takes two applies for a rename where one would do.",
    needs: twoRanges,
    async holds(ask) {
      return ask.refuses("Renaming it", ...(await settingRanges(ask, { workloads: PODS.pods, ...SERVICES })));
    },
  },
  {
    name: "a range's CIDR can be used again just after the range is removed",
    otherwise: "The second phase of secondary-range may fail, and would need a wait.",
    needs: twoRanges,
    async holds(ask) {
      await ask.prepare(...(await settingRanges(ask, SERVICES)));
      return ask.accepts(
        "Adding it under a new name",
        ...(await settingRanges(ask, { workloads: PODS.pods, ...SERVICES })),
      );
    },
  },
];

export const assumptionTrials: Trial[] = ASSUMPTIONS.map(({ name, otherwise, needs, holds }) => ({
  kind: "Assumption",
  name,
  makes: [forGoogle(needs)],
  async run(site) {
    const ask = new Questions(site);
    await site.plain.create({ resources: prefixed(forGoogle(needs), ask.name("")) });
    if (await holds(ask)) return { verdict: "holds", lines: ask.answers };
    return { verdict: "differs", lines: [...ask.answers, otherwise] };
  },
}));
