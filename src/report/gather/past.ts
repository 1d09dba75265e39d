// Streams as they stood at the end of the selection, so that no state is shown above a story that stops short of it.
import type { StreamKind } from "../../store/fold.ts";
import { eventRowsOf } from "../../store/rows.ts";
import { eachStream, type Stream } from "../../store/streams.ts";
import type { Gathering } from "./source.ts";

/** A task's first event has its time inside it. */
interface Dated {
  kind: string;
  at?: number;
  task?: { added_at?: number };
}

/**
 * One that had not begun is given as it is now, and its start keeps it out of the file.
 * An event with no time, or with a tick of its own clock, cannot be ruled out.
 */
export async function asItStood<State, Event extends Dated>(
  { tx, pastEnd }: Gathering,
  kind: StreamKind<State, Event>,
  stream: Stream<State>,
): Promise<Stream<State>> {
  if (pastEnd === undefined) return stream;
  let state: State | undefined;
  let length = 0;
  for await (const { body } of eventRowsOf(tx, kind.name, stream.id)) {
    const event = JSON.parse(body) as Event;
    if ((event.at ?? event.task?.added_at ?? 0) > pastEnd) break;
    state = kind.evolve(state, event);
    length++;
  }
  return state === undefined ? stream : { ...stream, state, length };
}

export async function* eachAsItStood<State, Event extends Dated>(
  gathering: Gathering,
  kind: StreamKind<State, Event>,
): AsyncGenerator<Stream<State>> {
  for await (const stream of eachStream(gathering.tx, kind)) yield await asItStood(gathering, kind, stream);
}
