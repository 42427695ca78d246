/** Fits the tests' stacks to a real project. */

import { mapValues } from "../lib/core/collections";
import { ref } from "../test/cases/parts";
import { www } from "../test/fixtures/certificates";
import { edit, type Resources } from "../test/harness/app-spec";

/** Google would issue a managed certificate only for a domain of the user's, so the map gets a self-managed one. */
export function withNoDomain(resources: Resources): Resources {
  if (!resources.issued) return resources;
  const selfManaged = { pemCertificate: www.certificate, pemPrivateKey: www.privateKey };
  return edit(resources, { dns: undefined, issued: { managed: undefined, selfManaged } });
}

/** The provider's documentation asks for one on a passthrough load balancer, where the simulator does not. */
export function withHealthCheck(resources: Resources): Resources {
  if (!resources.backends || resources.backends[1].healthChecks) return resources;
  return {
    ...edit(resources, { backends: { healthChecks: [ref("compute_region_health_check.health")] } }),
    health: ["ComputeRegionHealthCheck", { name: "health", tcpHealthCheck: { port: 80 } }],
  };
}

/** Google asks for a pause between the states of a scheme migration. A proxy's soak is for traffic, and there is none. */
export function withPauses(resources: Resources): Resources {
  return mapValues(resources, ([type, props]) => [
    type,
    props.loadBalancingScheme ? { ...props, soakMinutes: undefined } : props,
  ]);
}

export function forGoogle(resources: Resources): Resources {
  return withHealthCheck(withNoDomain(resources));
}
