import { Token } from "cdktf";
import { type Attributes, isObject, Unknown, type Value } from "../core/value";

/** Whether Terraform will see anything but the value as it is written. */
export function isDeferred(value: unknown): boolean {
  if (typeof value !== "string") return Token.isUnresolved(value);
  // A number token that went through a template string is resolved at synth, but not seen by isUnresolved.
  const numbers = value.match(/-\d(\.\d+)?e\+\d+/g) ?? [];
  return /[$%]\{|[#&]\{TfToken\[/.test(value) || numbers.some((text) => Token.isUnresolved(Number(text)));
}

/**
 * Props in the shape that the limits read. The L1's own `toTerraform()` would fix its logical id, and with
 * that break a later `overrideLogicalId`.
 */
export function toAttributes(props: object): Attributes {
  const attributes: Attributes = {};
  for (const [key, value] of Object.entries(props)) {
    const converted = convert(value);
    attributes[key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] = isObject(converted)
      ? [converted]
      : converted;
  }
  return attributes;
}

/** An attribute's name as a prop. */
export function toPropName(attribute: string): string {
  return attribute.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function convert(value: unknown): Value | undefined {
  if (isDeferred(value)) return new Unknown();
  if (Array.isArray(value)) return value.map((member) => convert(member) ?? null);
  return typeof value === "object" && value !== null ? toAttributes(value) : (value as Value | undefined);
}
