import { type Rule, step, stepOf } from "../../core/findings";
import { textAt } from "../../core/value";
import { label } from "../label";
import { SQL_INSTANCE, SUBNETWORK } from "../types";

const ONE_WAY = [
  { type: SUBNETWORK, path: "ip_cidr_range", fact: "A primary range cannot shrink again." },
  { type: SQL_INSTANCE, path: "database_version", fact: "An instance cannot go back to an older version." },
  { type: SQL_INSTANCE, path: "settings.disk_size", fact: "Terraform cannot shrink a disk again." },
];

/** Safe edits that reverting the code does not take back. They get no phase, only a word. */
export const oneWay: Rule = {
  id: "one-way",
  consentable: false,
  *find(changes) {
    for (const { type, path, fact } of ONE_WAY) {
      for (const change of changes.ofType(type).filter(({ action }) => action === "update")) {
        const [old, wanted] = [textAt(change.before, path), textAt(change.after, path)];
        if (old === undefined || wanted === undefined || old === wanted) continue;
        const says = `change ${path} of ${label(change)} from ${old} to ${wanted}`;
        yield step(stepOf(change, path), { says, irreversible: fact });
      }
    }
  },
};
