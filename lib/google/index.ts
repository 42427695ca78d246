export { DATA_TYPES, GUARDED_TYPES } from "./catalog/roles";
export { TRACKED_PATHS } from "./settings/silent-no-op";
export { TRIPWIRE_TYPES } from "./plan-checks";
export { CONSENTS } from "./rules";
