import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `root` or lies below it. Pass real paths: this does not look at links. */
export function isInside(root: string, path: string): boolean {
  const route = relative(root, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A pipe on this machine. Any other name that starts with two backslashes would reach the network. */
export function isLocalPipe(path: string): boolean {
  return /^\\\\\.\\pipe\\[^\\/]{1,200}$/i.test(path);
}
