import { checkRows, UNKNOWN } from "./table";

const having = (authorized_networks: unknown) => ({
  settings: [{ ip_configuration: [{ authorized_networks }] }],
});
const networks = (...values: string[]) => having(values.map((value) => ({ value, expiration_time: "" })));

// prettier-ignore
checkRows("google_sql_database_instance", [
  ["no settings", {}],
  ["addresses and ranges", networks("203.0.113.7", "203.0.113.0/24", "0.0.0.0/0", "172.32.0.0/16", "100.64.0.0/10")],
  ["unknown values", networks(UNKNOWN, UNKNOWN, UNKNOWN)],
  ["an unknown list", having(UNKNOWN)],
  ["unknown settings", { settings: UNKNOWN }],
  ["private networks", networks("10.1.2.3", "172.31.0.0/16"), /"10.1.2.3".*10.0.0.0\/8.*private_network/, /172.16.0.0\/12/],
  ["IPv6", networks("2001:db8::/32"), /is IPv6/],
  ["what is not a network", networks("example.com", "203.0.113.7\n", ""), /"example.com"/, /113.7\\n"/, /has "", which is not/],
  ["one network spelled twice", networks("203.0.113.7", "203.0.113.7/32"), /2 times: "203.0.113.7", "203.0.113.7\/32"/],
  ["a date for an expiry", having([{ value: "203.0.113.7", expiration_time: "2030-01-01" }]), /expiration_time .* not an RFC 3339/],
]);
