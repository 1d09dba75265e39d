/** The files cannot be vouched for. The message gives the cause in plain words, and what to do. */
export class TreeUnknown extends Error {
  override name = "TreeUnknown";
}

/** A name may hold anything but a slash, and the message goes to a terminal and to a model. */
export function shown(path: string): string {
  return path ? JSON.stringify(path) : "The project's folder";
}

/** Worth another try, unlike the other causes. */
export class TreeChanging extends TreeUnknown {
  constructor(path: string) {
    super(`${shown(path)} changed while it was read. Wait for whatever writes it, or list it in .gitignore.`);
  }
}

/** What a failed call to the file system means for the scan. */
export function failureAt(path: string, error: unknown): TreeUnknown {
  if (error instanceof TreeUnknown) return error;
  if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) {
    return new TreeChanging(path);
  }
  const { code, name } = error as Error & { code?: string };
  return new TreeUnknown(
    `${shown(path)} cannot be read (${code ?? name}). Make it readable, or list it in .gitignore.`,
  );
}
