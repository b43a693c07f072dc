import { connect } from "../../src/platform/rpc.ts";
import type { CallName, Calls, Input, Output, SavedState, Target, ViewEvents } from "../protocol.ts";

const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi<SavedState>() : null;

/** False in an exported page, which has no editor to act for it. */
export const inEditor = editor !== null;

type LocalAnswers = { [Name in CallName]?: (input: Input<Calls[Name]>) => Output<Calls[Name]> };

let localAnswers: LocalAnswers = {};

export const listeners = { show: new Set<(target: Target) => void>(), changed: new Set<() => void>() };

const events: ViewEvents = {
  show(target) {
    for (const listener of listeners.show) listener(target);
  },
  changed() {
    for (const listener of listeners.changed) listener();
  },
};

const host =
  editor &&
  connect<Calls>(events, {
    post: (message) => editor.postMessage(message),
    on: (receive) => window.addEventListener("message", (event) => receive(event.data)),
  });

/** Gives an exported page its own answers. */
export function answerLocally(answers: LocalAnswers): void {
  localAnswers = answers;
}

export async function call<Name extends CallName>(name: Name, input: Input<Calls[Name]>): Promise<Output<Calls[Name]>> {
  if (host) return host.$callRaw({ method: name, args: [input] }) as Promise<Output<Calls[Name]>>;
  const answer = localAnswers[name];
  if (!answer) throw new Error("This needs the editor.");
  return answer(input);
}

let saved = editor?.getState();

export function savedState(): SavedState | undefined {
  return saved;
}

export function saveState(state: SavedState): void {
  saved = state;
  editor?.setState(state);
}
