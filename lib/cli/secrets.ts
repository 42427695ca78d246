/** Keeps what is sensitive out of all that is printed. */

import { mapValues } from "../core/collections";
import { isObject, type Json } from "../core/value";
import type { Secrets } from "../terraform/sensitive";

/** The fields of a report whose words are ours, and which programs match on. */
const FIXED = ["stack", "verdict", "rule", "action", "next"];

/** Redacts every text in a report. Control characters go too. */
export function withoutSecrets<T>(secrets: Secrets, report: T): T {
  const clean = (value: Json | undefined): Json | undefined => {
    if (Array.isArray(value)) return value.map((item) => clean(item) ?? null);
    if (isObject(value)) return mapValues(value, (item, name) => (FIXED.includes(name) ? item : clean(item)));
    return typeof value === "string" ? secrets.redact(value).replace(/\p{Cc}/gu, " ") : value;
  };
  return clean(report as Json) as T;
}
