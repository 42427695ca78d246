import { type Change, comes } from "../../core/change";
import type { Changes } from "../../core/changes";
import { refusal, type Rule } from "../../core/findings";
import { type Attributes, textAt, valuesAt } from "../../core/value";
import { isBlock, topAttributesOf } from "../catalog/catalog";
import { label } from "../label";
import { isInMesh } from "../load-balancing/schemes";
import { providerOf } from "../settings/values";
import { GLOBAL_FORWARDING_RULE, GLOBAL_PROXY, SQL_INSTANCE } from "../types";
import { isFrom, isOlder } from "../versions";
import { LIMITED_TYPES, problemsOf } from "./limits";

/** The limits that the constructs check, for plain L1s, HCL, and values that only a plan shows. */
export const googleLimits: Rule = {
  id: "google-limits",
  consentable: true,
  *find(changes) {
    for (const change of changes.ofType(...LIMITED_TYPES)) {
      if (change.action === "none" || change.action === "delete" || change.unseen.length > 0) continue;
      const mesh = change.type === GLOBAL_PROXY && isInMesh(changes, change) ? { proxy_bind: true } : {};
      const problemsIn = (attributes: Attributes = {}): string[] =>
        problemsOf(change.type, { ...attributes, ...mesh });
      const onCreate = comes(change)
        ? [...versionBesideIp(change), ...tierOutsideEdition(changes, change)]
        : [];
      const problems = [...problemsIn({ ...keptBlocks(change), ...change.after }), ...onCreate];
      // What Google has already accepted is no reason to refuse.
      const accepted = problems.length > 0 && change.action === "update" ? problemsIn(change.before) : [];
      const when = change.action === "replace" ? ", and only after Terraform has deleted the old one" : "";
      for (const problem of problems.filter((one) => !accepted.includes(one))) {
        yield refusal(change, `Google would reject ${label(change)}${when}.`, problem);
      }
    }
  },
};

/** The blocks that stay as Google has them if the config leaves them out. A plan shows them, and a config does not. */
function keptBlocks({ type, action, before }: Change): Attributes {
  const kept = action === "update" ? topAttributesOf(type).filter((one) => isBlock(one) && one.computed) : [];
  return Object.fromEntries(kept.map(({ name }) => [name, before?.[name]]));
}

/** A rule that exists may have both, since the provider overlooks an `ip_address` that is added later. */
function versionBesideIp({ type, after }: Change): string[] {
  // cloud-foundation-fabric#2883.
  const hasBoth = ["ip_version", "ip_address"].every((name) => valuesAt(after, name).length > 0);
  return type === GLOBAL_FORWARDING_RULE && hasBoth
    ? ["A rule takes either ip_version or ip_address. Remove ip_version."]
    : [];
}

/** Since provider 6.9 Google picks an edition that is left out (magic-modules#18014, terraform-provider-google#20498). */
function tierOutsideEdition(changes: Changes, instance: Change): string[] {
  const { type, after } = instance;
  if (type !== SQL_INSTANCE || instance.declares("settings.edition") || instance.declares("clone")) return [];
  const [version = "", tier = ""] = ["database_version", "settings.tier"].map((path) => textAt(after, path));
  const isPlus =
    version.startsWith("POSTGRES") &&
    !isOlder(version, "POSTGRES_16") &&
    isFrom(providerOf(changes, instance), "6.9");
  return isPlus && /^db-(custom-\d|f1|g1)/.test(tier)
    ? [
        `A new ${version} instance is in the Enterprise Plus edition by default, which has no tier ${tier}. Set edition = "ENTERPRISE".`,
      ]
    : [];
}
