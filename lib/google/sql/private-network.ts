import { comes, notReplacedBy, stays } from "../../core/change";
import { type Normaliser, revision, runsBefore, stepOf } from "../../core/findings";
import { unknownsIn, valuesAt } from "../../core/value";
import { SQL_INSTANCE } from "../types";

const NETWORK = "settings.ip_configuration.private_network";

/** The provider takes a network that is not known yet for none, and replaces an instance that loses its network. */
export const privateNetwork: Normaliser = {
  id: "private-network",
  consentable: false,
  *normalise(changes) {
    for (const planned of changes.ofType(SQL_INSTANCE).filter(({ before }) => before)) {
      const sources = unknownsIn(valuesAt(planned.after, NETWORK)).flatMap((unknown) => unknown.sources);
      const networks = sources.flatMap((source) => changes.at(source) ?? []).filter(comes);
      const instance = notReplacedBy(planned, NETWORK);
      if (networks.length === 0 || !stays(instance)) continue;
      yield revision(instance.address, instance);
      const why = "The provider would replace the instance while the network is not known.";
      for (const network of networks) yield runsBefore(stepOf(network), stepOf(instance, NETWORK), why);
    }
  },
};
