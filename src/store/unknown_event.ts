/** For the default of a fold's switch. The compiler refuses the call while any event kind has no case of its own. */
export function unknownEvent(event: never): Error {
  return new Error(`No fold handles the event kind "${(event as { kind: string }).kind}"`);
}
