import { refuseProblems } from "../platform/refusal.ts";

/** For a tool whose needs depend on its action, which a schema could only say with a union that hosts reject. */
export function requireArguments<Args extends { action: string }, Name extends keyof Args & string>(
  args: Args,
  ...names: Name[]
): Args & { [Key in Name]-?: NonNullable<Args[Key]> } {
  const missing = names.filter((name) => args[name] === undefined);
  if (missing.length === 0) return args as Args & { [Key in Name]-?: NonNullable<Args[Key]> };
  throw refuseProblems("INVALID_ARGUMENTS", missing.map((path) => ({ path, message: `is needed to ${args.action}` })));
}
