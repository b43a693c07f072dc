import { UserError } from "../platform/errors.ts";
import { OPTIONS, type OptionId, type Spec } from "./options.ts";

export function flagOf(id: OptionId, value?: string): string {
  const flag = OPTIONS[id].flag ?? `--${id.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return value === undefined ? flag : `${flag} ${value}`;
}

/** An option in a message, with the value to give it, if any. The editor rewords it as a setting or a command. */
export const nameOption = flagOf;

export function requireOptions<Id extends OptionId>(
  spec: Spec,
  ...ids: Id[]
): asserts spec is Spec & Required<Pick<Spec, Id>> {
  const missing = ids.find((id) => spec[id] === undefined);
  if (missing) throw new UserError(`${flagOf(missing)} is required.`, `Give it: ${OPTIONS[missing].help}.`);
}
