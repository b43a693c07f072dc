import { UserError } from "../platform/errors.ts";
import { OPTIONS, type OptionId, type Spec } from "./options.ts";

type Namer = (id: OptionId, value?: string) => string;

export function flagOf(id: OptionId, value?: string): string {
  const flag = OPTIONS[id].flag ?? `--${id.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return value === undefined ? flag : `${flag} ${value}`;
}

let name: Namer = flagOf;

/** For a front end whose users do not type flags. A process serves one front end. */
export function nameOptionsBy(namer: Namer): void {
  name = namer;
}

/** An option as the reader of a message knows it, with the value to give it, if any. */
export function nameOption(id: OptionId, value?: string): string {
  return name(id, value);
}

export function requireOptions<Id extends OptionId>(
  spec: Spec,
  ...ids: Id[]
): asserts spec is Spec & Required<Pick<Spec, Id>> {
  const missing = ids.find((id) => spec[id] === undefined);
  if (missing) throw new UserError(`${name(missing)} is required.`, `Give it: ${OPTIONS[missing].help}.`);
}
