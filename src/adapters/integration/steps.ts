// One function for each integration tool. Loaded at the first call, so that other servers start without it.
export { analyze } from "./analysis.ts";
export { candidateStatus as status, prepare } from "./candidate.ts";
export { readIntegration } from "./integration.ts";
export { discover, normalize, validate } from "./views.ts";
