import { isAbsent, isEmpty, type Limits, membersOf, quote, textOf } from "../limits/values";

const CLASSIC = { attribute: "ssl_certificates", kind: "classic", most: 15, path: /\/sslCertificates\// };
const MANAGER = {
  attribute: "certificate_manager_certificates",
  kind: "Certificate Manager",
  most: 100,
  path: /\/locations\/[^/]+\/certificates\//,
};

function proxyLimits(takesMap: boolean): Limits {
  return (proxy, spell) => {
    const problems: string[] = [];
    const classic = spell(CLASSIC.attribute);
    const manager = spell(MANAGER.attribute);
    const map = spell("certificate_map");
    const lists = [proxy[CLASSIC.attribute], proxy[MANAGER.attribute]];

    // A service mesh takes its certificates from elsewhere, and only a mesh binds its proxies.
    const isInMesh = takesMap && !isAbsent(proxy.proxy_bind) && textOf(proxy.proxy_bind) !== "false";
    if (lists.every(isEmpty) && isAbsent(proxy.certificate_map) && !isInMesh) {
      problems.push(
        takesMap
          ? `The proxy has no certificate and no certificate map, and Google needs one of them. Set ${classic}, ${manager} or ${map}.`
          : `The proxy has no certificate, and Google needs at least one. Set ${classic} or ${manager}.`,
      );
    }
    if (lists.every((list) => membersOf(list).length > 0)) {
      problems.push(
        `${classic} and ${manager} are both set, but a proxy serves only one kind of certificate. Remove one of the two.`,
      );
    }
    for (const [own, other] of [
      [CLASSIC, MANAGER],
      [MANAGER, CLASSIC],
    ] as const) {
      const certificates = membersOf(proxy[own.attribute]);
      if (certificates.length > own.most) {
        const fix = takesMap ? `serve them from a ${map}` : "spread them over several proxies";
        problems.push(
          `${spell(own.attribute)} has ${certificates.length} certificates, but a proxy takes at most ${own.most} ${own.kind} ones. Remove some, or ${fix}.`,
        );
      }
      for (const stray of certificates.filter((certificate) => other.path.test(textOf(certificate) ?? ""))) {
        problems.push(
          `${spell(own.attribute)} takes only ${own.kind} certificates, but ${quote(stray)} is a ${other.kind} one. Use ${spell(other.attribute)} for that kind; a proxy cannot mix the two.`,
        );
      }
    }
    return problems;
  };
}

export const globalProxyLimits = proxyLimits(true);
export const regionalProxyLimits = proxyLimits(false);
