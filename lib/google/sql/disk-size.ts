import { type Change, copyOf, notReplacedBy } from "../../core/change";
import { amendment, assuming, type Normaliser, revision } from "../../core/findings";
import { blocksAt, isOn, textAt } from "../../core/value";
import { label } from "../label";
import { hasEdits, settingText } from "../settings/values";
import { SQL_INSTANCE } from "../types";

const SIZE = "settings.disk_size";
const AUTORESIZE = "settings.disk_autoresize";

/** Google grows a disk by itself, and the provider then takes the config's size for a wish to shrink it. */
export const diskSize: Normaliser = {
  id: "disk-size",
  consentable: false,
  *normalise(changes) {
    for (const instance of changes.ofType(SQL_INSTANCE)) {
      const { address: at, before, after } = instance;
      const [real, wanted] = [before, after].map((side) => Number(textAt(side, SIZE))) as [number, number];
      // A replica's disk also grows with its primary's.
      const grows =
        (isOn(before, AUTORESIZE) && settingText(instance, "after", AUTORESIZE) === "true") ||
        textAt(before, "master_instance_name") !== undefined;
      // A size that only a plan can see may be a true increase.
      if (!grows || !instance.declares(SIZE) || instance.unseen.includes(SIZE) || !(wanted <= real)) continue;
      if (wanted === real) {
        // After a failed update the state may show a size that the disk never got.
        if (!changes.mayHaveFailed(instance)) yield assuming({ at, that: "settled", path: SIZE });
        continue;
      }
      const fixes = {
        breaks: `The disk of ${label(instance)} has grown to ${real} GB. Asking for ${wanted} GB would replace the instance and lose its data.`,
        instead: `Set disk_size to ${real} or more, or list settings[0].disk_size in ignore_changes.`,
      };
      yield amendment(
        instance,
        [{ at, op: "freeze", path: SIZE }],
        instance.replacedBy.includes(SIZE) ? fixes : undefined,
      );
      yield revision(at, withSize(notReplacedBy(instance, SIZE), real));
    }
  },
};

function withSize(instance: Change, size: number): Change {
  const settings = blocksAt(instance.after, "settings").map((block) => ({ ...block, disk_size: size }));
  const after = { ...instance.after, settings };
  const shrunk = textAt(instance.after, SIZE) !== String(size);
  const onlyChange = shrunk && instance.action === "update" && !hasEdits(copyOf(instance, { after }));
  return copyOf(instance, { after, action: onlyChange ? "none" : instance.action });
}
