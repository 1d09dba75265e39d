import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `root` or lies below it. Pass real paths: this does not look at links. */
export function isInside(root: string, path: string): boolean {
  const route = relative(root, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}
