import type { CallName, Calls, Input, Output, SavedState, ToHost, ToView } from "../protocol.ts";

const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi<SavedState>() : null;

/** False in an exported page, which has no editor to act for it. */
export const inEditor = editor !== null;

type LocalAnswers = { [Name in CallName]?: (input: Input<Calls[Name]>) => Output<Calls[Name]> };

let localAnswers: LocalAnswers = {};
let lastId = 0;
const waiting = new Map<number, { resolve(output: unknown): void; reject(error: Error): void }>();

export function onMessage(listener: (message: ToView) => void): () => void {
  const receive = (event: MessageEvent<ToView>): void => listener(event.data);
  if (editor) window.addEventListener("message", receive);
  return () => window.removeEventListener("message", receive);
}

onMessage((message) => {
  if (message.type !== "reply" && message.type !== "failure") return;
  const caller = waiting.get(message.id);
  waiting.delete(message.id);
  if (message.type === "reply") caller?.resolve(message.output);
  else caller?.reject(new Error(message.message));
});

/** Gives an exported page its own answers. */
export function answerLocally(answers: LocalAnswers): void {
  localAnswers = answers;
}

export async function call<Name extends CallName>(name: Name, input: Input<Calls[Name]>): Promise<Output<Calls[Name]>> {
  if (!editor) {
    const answer = localAnswers[name];
    if (!answer) throw new Error("This needs the editor.");
    return answer(input);
  }
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    waiting.set(id, { resolve, reject });
    editor.postMessage({ id, name, input } satisfies ToHost);
  });
}

let saved = editor?.getState();

export function savedState(): SavedState | undefined {
  return saved;
}

export function saveState(state: SavedState): void {
  saved = state;
  editor?.setState(state);
}
