// Not zod schemas: the options load on `--help`, which zod would slow down.

/** The values that an option takes. */
export interface ValueType<Value> {
  /** What `--help` calls the value. A switch has none. */
  placeholder?: string;
  choices?: readonly string[];
  isPath?: boolean;
  isList?: boolean;
  /** Completes "Give …". */
  wanted: string;
  /** Reads typed text and stored JSON alike. Undefined for a value that does not fit. */
  read(given: unknown): Value | undefined;
}

export const toggle: ValueType<boolean> = {
  wanted: "true or false",
  read: (given) => (typeof given === "boolean" ? given : undefined),
};

export function text(placeholder: string): ValueType<string> {
  return { placeholder, wanted: "text", read: (given) => (typeof given === "string" ? given : undefined) };
}

export function path(placeholder = "file"): ValueType<string> {
  return { ...text(placeholder), isPath: true };
}

export function list(placeholder: string): ValueType<string[]> {
  const read = (given: unknown): string[] | undefined => {
    const items = [given].flat();
    return items.every((item) => typeof item === "string") ? items : undefined;
  };
  return { placeholder, isList: true, wanted: "a list of texts", read };
}

/** An option that is usually given once. One value stays plain text, as in a setting or a stored run. */
export function oneOrMore(placeholder: string): ValueType<string | string[]> {
  const { read, ...many } = list(placeholder);
  const fewest = (items?: string[]): string | string[] | undefined =>
    items && items.length < 2 ? (items[0] ?? "") : items;
  return { ...many, wanted: "text, or a list of texts", read: (given) => fewest(read(given)) };
}

/** The values of a `oneOrMore` option. */
export function each(given: string | string[] | undefined): string[] {
  return [given ?? []].flat().filter(Boolean);
}

export function oneOf<const Choice extends string>(placeholder: string, ...choices: Choice[]): ValueType<Choice> {
  const read = (given: unknown): Choice | undefined => choices.find((choice) => choice === given);
  return { placeholder, choices, wanted: `one of ${choices.join(", ")}`, read };
}

export function number(placeholder: string, wanted: string, fits: (value: number) => boolean): ValueType<number> {
  const read = (given: unknown): number | undefined => {
    const value = typeof given === "string" && /^\s*[\d.]+(e-?\d+)?\s*$/i.test(given) ? Number(given) : given;
    return typeof value === "number" && fits(value) ? value : undefined;
  };
  return { placeholder, wanted, read };
}

export function whole(least = 1, most = Infinity): ValueType<number> {
  const range = most === Infinity ? `of ${least} or more` : `from ${least} to ${most}`;
  return number("n", `a whole number ${range}`, (n) => Number.isSafeInteger(n) && n >= least && n <= most);
}
