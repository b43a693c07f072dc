/** What `SIM_FAULT` can inject, as a comma-separated list of `name` or `name:argument`. */
const FAULTS = {
  "rejects-field": "422 for this request field (default `seed`), as from a release that lacks it",
  "model-id": "the model has this id",
  "one-frame": "the default is one frame a chunk, as under Helm",
  ignores: "this variable never reaches the server",
  "no-selector": "the image lacks the frame selector",
  "out-of-memory": "the start fails for lack of GPU memory, with exit code 1",
  "crash-loop": "the same failure again and again, without an exit",
  "missing-library": "the start fails before the first server line",
  "warmup-crash": "the start dies during warm-up",
  "slow-start": "a model download with progress lines, for this many milliseconds",
  hang: "the start neither ends nor logs",
  stall: "pings go on, but nothing follows this many chunks",
  "backend-dies": "the socket closes after this many chunks, and later calls get 503",
  "decode-error": "the stream fails after this many chunks, and still ends in [DONE]",
  "drops-chunk": "this chunk id is left out of a stream that otherwise succeeds",
  "context-overflow": "the prompt is longer than the model allows",
  "empty-captions": "captions are empty from this chunk id on",
  "error-text": "an error text stands in for captions from this chunk id on",
  looping: "captions repeat one line up to the token limit from this chunk id on",
  "off-schema": "captions are prose, whatever was asked for, from this chunk id on",
  "short-chunks": "incidents go unseen in chunks shorter than this many seconds (default 10)",
  "old-route": "only the 3.1 route, /v1/generate_captions_alerts, exists",
  "delete-busy": "the first so many deletes (default 2) of each captioned file get 409",
  erratic: "each request misses other events and may invent a fall; the argument seeds it",
} as const;

export type Fault = keyof typeof FAULTS;
/** A fault without an argument maps to the empty string. */
export type Faults = Map<Fault, string>;

function isFault(name: string): name is Fault {
  return Object.hasOwn(FAULTS, name);
}

export function parseFaults(list = ""): Faults {
  const faults: Faults = new Map();
  for (const entry of list.split(",").filter(Boolean)) {
    const [name = "", ...argument] = entry.split(":");
    if (!isFault(name)) throw new Error(`SIM_FAULT has no fault "${name}". It has: ${Object.keys(FAULTS).join(", ")}.`);
    faults.set(name, argument.join(":"));
  }
  return faults;
}

/** Whether a fault whose argument is a threshold (default 0) is in force at `position`. */
export function strikesAt(faults: Faults, fault: Fault, position: number): boolean {
  return faults.has(fault) && position >= Number(faults.get(fault));
}
