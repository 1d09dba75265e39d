// Does nothing, so that running it costs only the runtime.
export {};
