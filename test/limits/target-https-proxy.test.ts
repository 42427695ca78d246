import { problemsOf } from "../../lib/google/limits/limits";
import { checkRows, times, UNKNOWN } from "./table";

const classic = (n: number) => times(n, (i) => `projects/p/global/sslCertificates/c${i}`);
const manager = (n: number) => times(n, (i) => `projects/p/locations/global/certificates/c${i}`);

// prettier-ignore
checkRows("google_compute_target_https_proxy", [
  ["15 classic certificates", { ssl_certificates: classic(15) }],
  ["100 Certificate Manager certificates", { certificate_manager_certificates: manager(100) }],
  ["a map beside certificates", { certificate_map: "m", ssl_certificates: ["short-name"] }],
  ["an unknown map", { certificate_map: UNKNOWN, ssl_certificates: [] }],
  ["an unknown list beside the other kind", { ssl_certificates: UNKNOWN, certificate_manager_certificates: manager(1) }],
  ["nothing to serve", { ssl_certificates: [""], certificate_map: null }, /no certificate and no certificate map.*certificate_map/],
  ["16 classic certificates", { ssl_certificates: times(16, () => UNKNOWN) }, /has 16 .* at most 15 .*certificate_map/],
  ["101 of the other kind", { certificate_manager_certificates: manager(101) }, /has 101 .* at most 100/],
  ["both kinds", { ssl_certificates: classic(1), certificate_manager_certificates: manager(1) }, /both set/],
  ["a certificate in the wrong list", { ssl_certificates: manager(1) }, /certificates\/c0" .* Use certificate_manager_certificates/],
  ["the reverse", { certificate_manager_certificates: classic(1) }, /Use ssl_certificates/],
]);

checkRows("google_compute_region_target_https_proxy", [
  ["a regional proxy with nothing, and offers no map", {}, /or certificate_manager_certificates\.$/],
]);

test("other types have no problems", () => {
  expect(problemsOf("google_compute_network", {})).toEqual([]);
});
