import { type Writer, writeText } from "../platform/lines.ts";

/** Writes lines in order without blocking the event loop. */
export class Outbox {
  /** The reader is gone. Lines are dropped from here on. */
  broken = false;
  #queued = "";
  #writingChars = 0;

  constructor(private readonly writer: Writer, private readonly onProgress: () => void) {}

  get backlogChars(): number {
    return this.#queued.length + this.#writingChars;
  }

  post(line: string): void {
    if (this.broken) return;
    this.#queued += line + "\n";
    if (this.#writingChars === 0) void this.#flush();
  }

  async #flush(): Promise<void> {
    while (this.#queued) {
      const text = this.#queued;
      this.#queued = "";
      this.#writingChars = text.length;
      try {
        await writeText(this.writer, text);
      } catch {
        this.#queued = "";
        this.broken = true;
      }
      this.#writingChars = 0;
    }
    this.onProgress();
  }
}
