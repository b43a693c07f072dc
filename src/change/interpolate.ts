import { UserError } from "../platform/errors.ts";

export type Lookup = (name: string) => string | undefined;

const MAX_DEPTH = 32;
const MAX_LENGTH = 100_000;
const TOKEN = /\$\$|\$\{([A-Za-z_]\w*)(?:(:?[-+?])|(?=\}))|\$\{|\$([A-Za-z_]\w*)|[{}]/g;

/** Every variable that a template names, whether or not its branch is taken. */
export function referencesOf(template: string): string[] {
  return [...template.matchAll(TOKEN)].flatMap((match) => match[1] ?? match[3] ?? []);
}

function choose(value: string | undefined, operator: string, alternative: string): string {
  const isSet = operator.startsWith(":") ? Boolean(value) : value !== undefined;
  if (operator.endsWith("+")) return isSet ? alternative : "";
  return !isSet && operator.endsWith("-") ? alternative : (value ?? "");
}

/** Compose's `${NAME:-default}` forms. A required variable that is missing reads as empty. `place` is for messages. */
export function interpolate(template: string, lookup: Lookup, place: string): string {
  const refuse = (cause: string): UserError => new UserError(`${place} ${cause}.`, "Correct it and try again.");
  const open: { before: string; name: string; operator: string; braces: number }[] = [];
  let [text, position] = ["", 0];
  for (const match of template.matchAll(TOKEN)) {
    const [token, name, operator = "", bareName] = match;
    const current = open.at(-1);
    text += template.slice(position, match.index);
    position = match.index + token.length;
    if (token === "${") throw refuse("has a form of variable that Compose refuses");
    if (name) {
      open.push({ before: text, name, operator, braces: 0 });
      text = "";
    } else if (token === "}" && current?.braces === 0) {
      open.pop();
      text = current.before + choose(lookup(current.name), current.operator, text);
    } else if (bareName) {
      text += lookup(bareName) ?? "";
    } else {
      if (current && token !== "$$") current.braces += token === "{" ? 1 : -1;
      text += token[0];
    }
    if (open.length > MAX_DEPTH) throw refuse(`nests variables more than ${MAX_DEPTH} deep`);
    if (text.length > MAX_LENGTH) throw refuse(`expands to more than ${MAX_LENGTH} characters`);
  }
  if (open.length > 0) throw refuse("opens a variable that it does not close");
  return text + template.slice(position);
}

/** A template that gives exactly this text. */
export function literal(text: string): string {
  return text.replaceAll("$", "$$$$");
}
