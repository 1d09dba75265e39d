/** What "owner-only" means on one operating system. */
export interface Privacy {
  /** Who else can reach the path, in words; undefined when it is private. */
  exposure(path: string): string | undefined;
  /** Creates one folder that is private from its first moment. Fails if it exists. */
  createDirectory(path: string): void;
  /** Creates one empty file that is private from its first moment. Fails if it exists. */
  createFile(path: string): void;
}
