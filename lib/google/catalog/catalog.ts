/** What the provider says of each type. `npm run catalog` writes generated/, and a type's file is read on first use. */

import type { Attributes, Json, JsonObject, Path } from "../../core/value";
import { CLUSTER, NODE_POOL } from "../types";
import { isFrom, type ProviderVersion } from "../versions";
import index from "./generated/index.json";
import { REPLACEMENT_HISTORY } from "./history";

/** A value goes up or down (a switch on or off), or is set or unset. */
export type Way = "up" | "down" | "set" | "unset";

export interface Attribute {
  readonly path: Path;
  readonly name: string;
  /** A `block` stands once at most. `blocks` have an order, and a `blockSet` has none. */
  readonly shape: "string" | "number" | "bool" | "list" | "set" | "map" | "block" | "blocks" | "blockSet";
  readonly required: boolean;
  /** Where the config leaves it out, the provider keeps what Google has. */
  readonly computed: boolean;
  /** The provider overlooks its removal, although the schema does not call it computed. */
  readonly kept: boolean;
  /** No config can set it. */
  readonly output: boolean;
  readonly sensitive: boolean;
  /** The state does not hold it. */
  readonly writeOnly: boolean;
  readonly default?: Json;
  /** The edits that replace the resource. For a block, that is a change in their number. */
  readonly replaces: readonly Way[];
  /** The provider takes some other spellings of a value for the same. */
  readonly loose: boolean;
  /** The edits that are planned, and for which the provider then sends nothing, or a request with nothing in it. */
  readonly unsent: readonly Way[];
  readonly empty: readonly Way[];
  /** The first of the catalog's versions that has it. */
  readonly since?: ProviderVersion;
  readonly children: readonly Attribute[];
}

interface Entry {
  readonly placeholders: JsonObject;
  /** Flags, for every version alike or for each. */
  readonly attributes: Record<Path, string | (string | null)[]>;
  /** For each version, the requests of an update in their order, each as the outermost paths that it carries. */
  readonly requests?: string[][];
}

const WAYS: Way[] = ["up", "down", "set", "unset"];
const TYPES: Record<string, string | undefined> = index.types;

export const [OLDEST = "", NEWEST = ""] = index.versions;
export const CATALOG_TYPES = Object.keys(TYPES);
/** Google refuses to delete one of these while it is in use. */
export const CHAIN_TYPES: string[] = CATALOG_TYPES.filter((type) => TYPES[type]?.includes("chain"));

/** Whether a type takes `timeouts.create`. */
export function hasTimeout(type: string): boolean {
  return TYPES[type]?.includes("timeout") ?? false;
}

export function isKnown(type: string): boolean {
  return Object.hasOwn(TYPES, type);
}

export function entryOf(type: string): Entry | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- An import would load every type.
  return isKnown(type) ? (require(`./generated/${type}.json`) as Entry) : undefined;
}

const schemas = new Map<string, Map<Path, Attribute>>();

/** A type's attributes at every depth, by path. Empty for a type that the catalog lacks. */
export function attributesOf(type: string, version: ProviderVersion = NEWEST): ReadonlyMap<Path, Attribute> {
  let schema = schemas.get(`${type} ${version}`);
  if (schema) return schema;
  schemas.set(`${type} ${version}`, (schema = new Map<Path, Attribute>()));
  const isRecent = isFrom(version, "7");
  for (const [path, written] of rowsOf(type)) {
    const old = parse(path, typeof written === "string" ? written : written[0]);
    const recent = typeof written === "string" ? old : parse(path, written[1]);
    const found = isRecent ? (recent ?? old) : (old ?? recent);
    if (!found) continue;
    const attribute = {
      ...found,
      since: old ? OLDEST : NEWEST,
      replaces: replacing(type, version, found, old ?? found),
    };
    schema.set(path, attribute);
    (schema.get(path.slice(0, -found.name.length - 1))?.children as Attribute[] | undefined)?.push(attribute);
  }
  return schema;
}

/** A cluster's inline pools have the schema of the pool resource. */
function rowsOf(type: string): [Path, Entry["attributes"][Path]][] {
  const own = Object.entries(entryOf(type)?.attributes ?? {});
  if (type !== CLUSTER) return own;
  const pool = rowsOf(NODE_POOL).filter(
    ([path]) => !/^(cluster|location|project|deletion_policy)$/.test(path),
  );
  return [
    ...own,
    ...pool.filter(([path]) => path.startsWith("node_config.")),
    ...pool.map(([path, flags]): (typeof own)[number] => [`node_pool.${path}`, flags]),
  ];
}

const tops = new WeakMap<ReadonlyMap<Path, Attribute>, readonly Attribute[]>();

export function topAttributesOf(type: string, version?: ProviderVersion): readonly Attribute[] {
  const schema = attributesOf(type, version);
  const top = tops.get(schema) ?? [...schema.values()].filter(({ path, name }) => path === name);
  tops.set(schema, top);
  return top;
}

/** Between the catalog's two versions, only what both do is sure. */
function replacing(type: string, version: ProviderVersion, found: Attribute, old: Attribute): readonly Way[] {
  const shift = REPLACEMENT_HISTORY.find((row) => row.type === type && row.paths.includes(found.path));
  if (shift) return isFrom(version, shift.from) === shift.replaces ? WAYS : [];
  return found === old || isFrom(version, NEWEST)
    ? found.replaces
    : found.replaces.filter((way) => old.replaces.includes(way));
}

type Flags = Omit<Attribute, "path" | "name" | "children">;

/** Thousands of attributes share a few hundred texts. */
const parsed = new Map<string, Flags>();

function parse(path: Path, written: string | null | undefined): Attribute | undefined {
  if (!written) return undefined;
  const flags = parsed.get(written) ?? flagsIn(written);
  parsed.set(written, flags);
  return { path, name: path.slice(path.lastIndexOf(".") + 1), children: [], ...flags };
}

function flagsIn(written: string): Flags {
  const [shape, ...words] = written.split(" ");
  const flags = new Map(words.map((word) => word.split(/=(.*)/, 2) as [string, string | undefined]));
  const ways = (flag: string): Way[] =>
    flags.has(flag) ? WAYS.filter((way) => flags.get(flag)?.split(",").includes(way) ?? true) : [];
  const assumed = flags.get("default");
  return {
    shape: shape as Attribute["shape"],
    required: flags.has("required"),
    computed: flags.has("computed"),
    kept: flags.has("kept"),
    output: flags.has("output"),
    sensitive: flags.has("sensitive"),
    writeOnly: flags.has("writeOnly"),
    default: assumed === undefined ? undefined : (JSON.parse(assumed) as Json),
    replaces: ways("replaces"),
    loose: flags.has("loose"),
    unsent: ways("unsent"),
    empty: ways("empty"),
  };
}

/** The version that stored these attributes, as far as they show. */
export function writerOf(type: string, stored: Attributes): ProviderVersion {
  return Object.keys(stored).some((name) => attributesOf(type).get(name)?.since === NEWEST) ? NEWEST : OLDEST;
}

export function isBlock({ shape }: Attribute): boolean {
  return shape.startsWith("block");
}

/** Where the request that carries a path comes among those of one update, if the census saw it. */
export function requestOf(type: string, path: Path, version: ProviderVersion): number | undefined {
  const requests = entryOf(type)?.requests?.[isFrom(version, "7") ? 1 : 0] ?? [];
  const at = requests.findIndex((paths) => paths.split(" ").includes(path));
  if (at >= 0) return at;
  return path.includes(".") ? requestOf(type, path.slice(0, path.lastIndexOf(".")), version) : undefined;
}
