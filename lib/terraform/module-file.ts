/** One file of a module, in HCL or JSON, as a `Config`. */

import { mapValues } from "../core/collections";
import { isObject, type Json, type JsonObject } from "../core/value";
import { type Body, type Config, singleBlock } from "./config";
import { convertHcl } from "./hcl";
import { parseJsonFile } from "./json-file";

export interface ModuleFile {
  readonly name: string;
  readonly text: string;
}

/** How many labels the blocks of each kind have, where one name has one block. */
const LABELS = { resource: 2, data: 2, ephemeral: 2, module: 1, output: 1, variable: 1, check: 1 };

export function configOfFile({ name, text }: ModuleFile): Config {
  const isJson = name.endsWith(".json");
  const json = isJson ? parseJsonFile(Buffer.from(text), name, "Correct it.") : convertHcl(text, name);
  const tidy = (kind: string, body: Body): Body => (isJson ? body : withBareArguments(kind, body));
  return mapValues(json, (section, kind): Json | undefined => {
    const bodies = objectsIn(section);
    if (kind in LABELS)
      return labelled(section, LABELS[kind as keyof typeof LABELS], (body) => tidy(kind, body));
    if (["moved", "import", "removed"].includes(kind)) return bodies.map((body) => tidy(kind, body));
    if (kind === "provider") return gathered(bodies);
    if (kind === "terraform") return bodies.reduce(mergeSettings, {});
    return kind === "locals" ? (Object.assign({}, ...bodies) as JsonObject) : section;
  });
}

/** Terraform JSON may write a list of objects wherever it takes an object. */
function objectsIn(json: Json | undefined): JsonObject[] {
  return [json ?? []].flat().filter((item) => isObject(item));
}

/** The objects under each name. */
export function gathered(objects: JsonObject[]): Record<string, JsonObject[]> {
  const named: Record<string, JsonObject[]> = {};
  for (const [name, json] of objects.flatMap((object) => Object.entries(object)))
    if (name !== "//")
      named[name] = [...(Object.hasOwn(named, name) ? (named[name] ?? []) : []), ...objectsIn(json)];
  return named;
}

function labelled(json: Json | undefined, labels: number, tidy: (body: Body) => Body): JsonObject {
  if (labels === 0) return tidy(singleBlock(json) ?? {});
  return mapValues(gathered(objectsIn(json)), (inner) => labelled(inner, labels - 1, tidy));
}

/** Two `terraform` blocks as one. */
export function mergeSettings(first: JsonObject, second: JsonObject): JsonObject {
  const merged = { ...first, ...second };
  const providers = [first, second].flatMap(({ required_providers }) => objectsIn(required_providers));
  if (providers.length > 0) merged.required_providers = Object.assign({}, ...providers) as JsonObject;
  if (second.cloud) Object.assign(merged, { cloud: singleBlock(second.cloud), backend: undefined });
  if (second.backend)
    Object.assign(merged, { backend: labelled(second.backend, 1, (body) => body), cloud: undefined });
  return merged;
}

/** The converter makes a template of every expression. In JSON these take a reference or a keyword as it is. */
function withBareArguments(kind: string, body: Body): Body {
  if (kind === "variable") return { ...body, ...bare(body, "type"), ...plainDefault(body) };
  if (kind === "moved" || kind === "removed") return { ...body, ...bare(body, "from", "to") };
  if (kind === "import") return { ...body, ...bare(body, "to", "provider") };
  if (kind === "output") return { ...body, ...bare(body, "depends_on") };
  if (kind === "module") return { ...body, ...bare(body, "depends_on", "providers") };
  const result = { ...withBareIterators(body), ...bare(body, "depends_on", "provider") };
  const inside = (block: Json | undefined, ...names: string[]): Json =>
    objectsIn(block).map((one) => ({ ...one, ...bare(one, ...names) }));
  if (body.lifecycle) result.lifecycle = inside(body.lifecycle, "ignore_changes", "replace_triggered_by");
  if (isObject(body.provisioner))
    result.provisioner = mapValues(body.provisioner, (blocks) => inside(blocks, "when", "on_failure"));
  if (kind === "check" && body.data)
    result.data = labelled(body.data, 2, (one) => withBareArguments("data", one));
  return result;
}

function withBareIterators(body: Body): Body {
  return mapValues(body, (value, name) => {
    if (name === "dynamic" && isObject(value)) {
      return mapValues(value, (blocks) =>
        objectsIn(blocks).map((block) => ({ ...withBareIterators(block), ...bare(block, "iterator") })),
      );
    }
    return Array.isArray(value)
      ? value.map((item) => (isObject(item) ? withBareIterators(item) : item))
      : value;
  });
}

function bare(body: Body, ...names: string[]): Body {
  const unwrap = (text: string): string => text.replace(/^\$\{([^]*)\}$/, "$1");
  return Object.fromEntries(
    names.flatMap((name) => (body[name] === undefined ? [] : [[name, mapTexts(body[name], unwrap)]])),
  );
}

/** In JSON a default is no template. One that the converter left as an expression is left out, as unknown. */
function plainDefault(body: Body): Body {
  if (body.default === undefined) return {};
  if (/(?<!\$)\$\{/.test(JSON.stringify(body.default))) return { default: undefined };
  return { default: mapTexts(body.default, (text) => text.replace(/([$%])\1\{/g, "$1{")) };
}

function mapTexts(json: Json, change: (text: string) => string): Json {
  if (typeof json === "string") return change(json);
  if (Array.isArray(json)) return json.map((item) => mapTexts(item, change));
  if (!isObject(json)) return json;
  return Object.fromEntries(
    Object.entries(json).map(([key, item]) => [change(key), mapTexts(item ?? null, change)]),
  );
}
