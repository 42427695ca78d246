import { isInModule } from "../core/address";
import { type Change, cloudName } from "../core/change";
import { listed } from "../core/words";

/** A resource in a sentence: `subnetwork "nodes"`. */
export function label(change: Change, name = cloudName(change)): string {
  const noun = change.type
    .replace(/^google_(compute_|container_|certificate_manager_)?(region_|global_)?/, "")
    .replace("sql_database_instance", "sql_instance")
    .replaceAll("_", " ")
    .replace(/\b(https?|ssl|url|sql|tcp|dns)\b/g, (word) => word.toUpperCase());
  const address = change.declaredAt ?? change.address;
  if (name === undefined) return address;
  return `${noun} "${name}"${isInModule(address) ? ` (${address})` : ""}`;
}

/** Why an object goes, as the start of a sentence. It names attributes and no values, which may be secret. */
export function replacementCause({ action, replacedBy, address }: Change): string {
  if (action === "delete") return `Removing ${address} from the config`;
  return replacedBy.length > 0 ? `Changing ${listed(replacedBy)}` : "Its taint, or a request to replace it,";
}
