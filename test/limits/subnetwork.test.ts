import { checkRows, times, UNKNOWN } from "./table";

const primary = (ip_cidr_range: string) => ({ ip_cidr_range });
const secondary = (...ranges: string[][]) => ({
  ip_cidr_range: "10.0.0.0/20",
  secondary_ip_range: ranges.map(([range_name, ip_cidr_range, reserved_internal_range]) => ({
    range_name,
    ip_cidr_range,
    reserved_internal_range,
  })),
});
const many = (count: number) => secondary(...times(count, (i) => [`r${i}`, `10.1.${i}.0/24`]));

// prettier-ignore
checkRows("google_compute_subnetwork", [
  ["a /29", primary("10.0.0.8/29")],
  ["class E", primary("240.0.0.0/4")],
  ["neighbouring ranges", secondary(["pods", "10.0.16.0/20"], ["a".repeat(63), "10.0.32.0/20"])],
  ["170 ranges", many(170)],
  ["internal ranges without a CIDR", { ...secondary(["pods", "", "r/a"]), ip_cidr_range: null, reserved_internal_range: "r/b" }],
  ["an IPv6-only subnetwork", { stack_type: "IPV6_ONLY" }],
  ["unknown names and ranges", secondary([UNKNOWN, UNKNOWN], [UNKNOWN, UNKNOWN])],
  ["unknown lists", { ip_cidr_range: UNKNOWN, secondary_ip_range: UNKNOWN }],
  ["unknown blocks", { ip_cidr_range: UNKNOWN, secondary_ip_range: [UNKNOWN] }],
  ["no primary range", {}, /primary range has no addresses/],
  ["a secondary range without addresses", secondary(["pods"]), /"pods" has no addresses/],
  ["a bare address", primary("10.0.0.0"), /"10.0.0.0"\) is not an IPv4 range/],
  ["a stray space", primary("10.0.0.0/20 "), /"10.0.0.0\/20 "\) is not an IPv4 range/],
  ["IPv6", primary("fd00::/64"), /not an IPv4 range/],
  ["host bits", secondary(["pods", "10.5.0.0/14"]), /"pods" .* host bits .* Write "10.4.0.0\/14"/],
  ["a /30", primary("10.0.0.0/30"), /too small/],
  ["a reserved range", primary("169.254.1.0/24"), /overlaps 169.254.0.0\/16/],
  ["a range around a reserved one", primary("199.36.153.0/24"), /restricted.googleapis.com/],
  ["a range in the primary", secondary(["pods", "10.0.8.0/24"]), /"pods" .* overlaps the primary range \("10.0.0.0\/20"\)/],
  ["two ranges in a third", secondary(["a", "10.4.0.0/24"], ["b", "10.5.0.0/24"], ["c", "10.4.0.0/14"]), /"a".*"c"/, /"b".*"c"/],
  ["bad names", secondary(["Pods_1", "10.1.0.0/24"], ["a".repeat(64), "10.2.0.0/24"]), /"Pods_1" is not a valid/, /1 to 63/],
  ["a repeated name", secondary(["pods", "10.1.0.0/24"], ["pods", "10.2.0.0/24"]), /"pods" is used 2 times/],
  ["171 ranges", many(171), /171 ranges.*at most 170/],
]);
