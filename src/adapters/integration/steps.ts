// Loaded at the first call of one of its tools, so that a server which never uses them does not pay for them.
export { analyze } from "./analysis.ts";
export { candidateStatus as status, prepare } from "./candidate.ts";
export { readIntegration } from "./integration.ts";
export { discover, normalize, validate } from "./views.ts";
