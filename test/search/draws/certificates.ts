/** What an HTTPS proxy serves: certificates of each kind, and maps with their entries. */

import { api, KeyPair, wildcard, www, wwwRenewed } from "../../fixtures/certificates";
import { add, drop, Edits, fresh, having, keyIn, Thing, World } from "./world";

const PAIRS: Record<string, KeyPair> = { www, "www-renewed": wwwRenewed, api, wildcard };
const HOSTS = { www: "www.example.com", api: "api.example.com", wildcard: "*.example.com" };
const pemOf = (name: string) => ({
  certificate: PAIRS[name].certificate,
  private_key: PAIRS[name].privateKey,
});
const selfManagedOf = (name: string) => [
  { pem_certificate: PAIRS[name].certificate, pem_private_key: PAIRS[name].privateKey },
];

const CLASSIC = [
  "self-managed www",
  "self-managed www-renewed",
  "self-managed api",
  "self-managed wildcard",
  "managed www",
  "managed api",
];
const MAPPED = ["DNS-authorized", "self-managed", "balancer-authorized"];

export function addClassic(world: World, key: string, what: string, regional = false): string {
  const [how, name] = what.split(" ");
  return how === "managed"
    ? add(world, key, "certificate", "compute_managed_ssl_certificate", {
        managed: [{ domains: [HOSTS[name as "www"]] }],
      })
    : add(world, key, "certificate", `compute_${regional ? "region_" : ""}ssl_certificate`, pemOf(name));
}

function addMapped(world: World, how: string, host: keyof typeof HOSTS): string {
  const [key, domain] = [fresh(world, "issued"), HOSTS[host].replace("*.", "")];
  const authorize = () =>
    world[`dns-${host}`]
      ? `@dns-${host}.id`
      : add(world, `dns-${host}`, "authorization", "certificate_manager_dns_authorization", { domain });
  const byDns = how === "DNS-authorized" || host === "wildcard";
  const props =
    how === "self-managed"
      ? { self_managed: selfManagedOf(host) }
      : { managed: [{ domains: [HOSTS[host]], dns_authorizations: byDns ? [authorize()] : undefined }] };
  return add(world, key, "certificate", "certificate_manager_certificate", props);
}

function addEntry(world: World, map: string, how: string, host: keyof typeof HOSTS, primary = false): void {
  add(world, fresh(world, "entry"), "entry", "certificate_manager_certificate_map_entry", {
    map: `@${map}.name`,
    ...(primary ? { matcher: "PRIMARY" } : { hostname: HOSTS[host] }),
    certificates: [addMapped(world, how, host)],
  });
}

export function addMap(world: World, how: string, host: keyof typeof HOSTS): string {
  const key = fresh(world, "map");
  const link = add(world, key, "map", "certificate_manager_certificate_map");
  addEntry(world, key, how, host);
  return `//certificatemanager.googleapis.com/${link}`;
}

const entriesIn = (world: World, map: string) =>
  having(world, "entry").filter(([, { props }]) => keyIn(props.map) === map);

function dropMap(world: World, link: string): void {
  const map = keyIn(link);
  if (!JSON.stringify(world).includes(`@${map}.id`))
    drop(world, ...entriesIn(world, map).map(([key]) => key), map);
}

const proxyEdits =
  (key: string, { type, props }: Thing): Edits =>
  (world, offer) => {
    const regional = type.includes("region");
    const [attached, map]: [string[], string?] = [props.ssl_certificates ?? [], props.certificate_map];
    const another = fresh(world, "cert");
    const attach = (links: string[]) => (props.ssl_certificates = links.length > 0 ? links : undefined);

    for (const what of CLASSIC.filter((one) => !regional || one.startsWith("self"))) {
      const make = () => addClassic(world, another, what, regional);
      offer("attach certificate", `attach a new ${what} certificate to ${key}`, () =>
        attach([...attached, make()]),
      );
      if (what.includes("api")) continue;
      for (const link of attached)
        offer("swap certificate", `swap ${keyIn(link)} on ${key} for a new ${what} certificate`, () => [
          attach(attached.map((one) => (one === link ? make() : one))),
          drop(world, keyIn(link)),
        ]);
      if (map)
        offer("map to certificate", `move ${key} from its map to a new ${what} certificate`, () => [
          attach([...attached, make()]),
          (props.certificate_map = undefined),
          dropMap(world, map),
        ]);
    }
    for (const link of attached.length > 1 || map ? attached : []) {
      const detach = () => attach(attached.filter((one) => one !== link));
      offer("detach certificate", `detach ${keyIn(link)} from ${key}`, detach);
      offer("detach certificate", `detach ${keyIn(link)} from ${key} and remove it`, () => [
        detach(),
        drop(world, keyIn(link)),
      ]);
    }
    if (map && attached.length > 0)
      offer("detach map", `detach the map from ${key}`, () => (props.certificate_map = undefined));
    if (regional) return;

    for (const how of MAPPED)
      for (const host of ["www", "wildcard"] as const) {
        const what = `a new map with a ${how} ${host} certificate`;
        const attachMap = () => [
          (props.certificate_map = addMap(world, how, host)),
          map && dropMap(world, map),
        ];
        offer("attach map", `attach to ${key} ${what}`, attachMap);
        if (attached.length > 0)
          offer("certificates to map", `move ${key} to ${what}`, () => [
            attachMap(),
            attach([]),
            drop(world, ...attached.map(keyIn)),
          ]);
      }
  };

export const certificateEdits: Edits = (world, offer) => {
  for (const [key, proxy] of having(world, "proxy"))
    if (proxy.type.includes("https")) proxyEdits(key, proxy)(world, offer);

  for (const [key, { type, props }] of having(world, "certificate")) {
    const pem = props.certificate ?? props.self_managed?.[0].pem_certificate;
    for (const name of ["www", "www-renewed", "wildcard"].filter(
      (one) => pem && PAIRS[one].certificate !== pem,
    ))
      offer("renew", `give ${key} the ${name} key pair`, () =>
        Object.assign(props, props.certificate ? pemOf(name) : { self_managed: selfManagedOf(name) }),
      );
    if (type !== "compute_managed_ssl_certificate") continue;
    const [managed] = props.managed;
    for (const domain of ["api.example.com", "shop.example.com"]) {
      const others = managed.domains.filter((one: string) => one !== domain);
      if (!managed.domains.includes(domain))
        offer("add domain", `add ${domain} to ${key}`, () => managed.domains.push(domain));
      else if (others.length > 0)
        offer("remove domain", `remove ${domain} from ${key}`, () => (managed.domains = others));
    }
  }

  for (const [map] of having(world, "map")) {
    const entries = entriesIn(world, map);
    const lacks = (hostname?: string) => entries.every(([, { props }]) => props.hostname !== hostname);
    for (const host of (["www", "api", "wildcard"] as const).filter((one) => lacks(HOSTS[one])))
      offer("add entry", `add an entry for ${host} to ${map}`, () =>
        addEntry(world, map, "DNS-authorized", host),
      );
    if (lacks(undefined))
      offer("add entry", `add a primary entry to ${map}`, () =>
        addEntry(world, map, "self-managed", "www", true),
      );
    for (const [key, { props }] of entries) {
      if (lacks(undefined))
        offer("add entry", `add a primary entry with the certificate of ${key}`, () =>
          add(world, fresh(world, "entry"), "entry", "certificate_manager_certificate_map_entry", {
            map: props.map,
            matcher: "PRIMARY",
            certificates: [...props.certificates],
          }),
        );
      if (entries.length > 1) offer("remove entry", `remove ${key}`, () => drop(world, key));
      const host = (["api", "wildcard"] as const).find((one) => HOSTS[one] === props.hostname) ?? "www";
      const old = props.certificates.map(keyIn);
      for (const how of MAPPED)
        offer("entry's certificate", `give ${key} a new ${how} certificate`, () => [
          (props.certificates = [addMapped(world, how, host)]),
          drop(world, ...old),
        ]);
    }
  }
};
