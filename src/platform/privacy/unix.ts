import type { Privacy } from "./privacy.ts";

export function judgeMode(mode: number, owner: number | null, user: number | null): string | undefined {
  if (owner !== user) return `belongs to user ${owner}, not to user ${user} who runs this program`;
  if (mode & 0o077) return `has mode 0${(mode & 0o777).toString(8)}, which lets other users in`;
  return undefined;
}

export const unixPrivacy: Privacy = {
  exposure(path: string): string | undefined {
    const { mode, uid } = Deno.statSync(path);
    return judgeMode(mode ?? 0o777, uid, Deno.uid());
  },
  createDirectory(path: string): void {
    Deno.mkdirSync(path, { mode: 0o700 });
  },
  createFile(path: string): void {
    Deno.openSync(path, { write: true, createNew: true, mode: 0o600 }).close();
  },
};
