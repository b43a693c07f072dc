// A piece that is cut from a string keeps the whole of it alive. What outlives a caption file is therefore copied.

/** V8 copies shorter pieces by itself. */
const SHORTEST_SLICE = 13;

export function detachText(text: string): string {
  return text.length < SHORTEST_SLICE ? text : ` ${text}`.slice(1);
}

/** For plain data. */
export const detach: <Data>(data: Data) => Data = structuredClone;
