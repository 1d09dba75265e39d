import { refuseProblems } from "../platform/refusal.ts";

type WithRequired<Args, Name extends keyof Args> = Args & { [Key in Name]-?: NonNullable<Args[Key]> };

/**
 * Refuses a call that lacks an argument which its action needs. A schema could say that only with a union, which hosts
 * reject.
 */
export function requireArguments<Args extends { action: string }, Name extends keyof Args & string>(
  args: Args,
  ...names: Name[]
): WithRequired<Args, Name> {
  const missing = names.filter((name) => args[name] === undefined);
  if (missing.length === 0) return args as WithRequired<Args, Name>;
  throw refuseProblems("INVALID_ARGUMENTS", missing.map((path) => ({ path, message: `is needed to ${args.action}` })));
}
