import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { CallName, Calls, Input, Output } from "../protocol.ts";
import { call, listeners, savedState, saveState } from "./host.ts";

export interface Loaded<Value> {
  /** The last answer. It stays while a newer one loads, so that the view does not flicker. */
  value?: Value;
  error?: string;
  loading: boolean;
}

/** Asks again when the input changes or the editor says that the data did. A null input asks nothing. */
export function useCall<Name extends CallName>(
  name: Name,
  input: Input<Calls[Name]> | null,
): Loaded<Output<Calls[Name]>> {
  const key = JSON.stringify(input);
  const [revision, setRevision] = useState(0);
  const [answer, setAnswer] = useState<{ key?: string; value?: Output<Calls[Name]>; error?: string }>({});
  useLayoutEffect(() => {
    const askAgain = (): void => setRevision((last) => last + 1);
    listeners.changed.add(askAgain);
    return () => listeners.changed.delete(askAgain);
  }, []);
  // A layout effect does not wait for the next frame.
  useLayoutEffect(() => {
    if (input === null) return;
    let wanted = true;
    call(name, input).then(
      (value) => wanted && setAnswer({ key, value }),
      (error: Error) => wanted && setAnswer({ key, error: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [name, key, revision]);
  if (input === null) return { loading: false };
  return { value: answer.value, error: answer.key === key ? answer.error : undefined, loading: answer.key !== key };
}

/** State that outlives a hidden tab and a reloaded window. It is cleared when the panel gets a new target. */
export function useSavedState<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (savedState()?.values[key] as Value | undefined) ?? initial);
  const save = (next: Value): void => {
    const state = savedState();
    if (state) saveState({ ...state, values: { ...state.values, [key]: next } });
    setValue(() => next);
  };
  return [value, save];
}

/** A number that changes with the colour theme. */
export function useThemeRevision(): number {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    const observer = new MutationObserver(() => setRevision((last) => last + 1));
    observer.observe(document.body, { attributeFilter: ["class", "data-vscode-theme-id"] });
    return () => observer.disconnect();
  }, []);
  return revision;
}
