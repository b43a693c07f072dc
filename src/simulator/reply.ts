import { type Observation, proseCaption, sentenceOf, structuredCaption } from "./caption.ts";
import type { Place } from "./places.ts";
import type { Action } from "./timeline.ts";

const ASKS_FOR_ANSWER = /\b(?:yes\W+(?:or\W+)?no|true\W+(?:or\W+)?false)\b/i;

/** What a question may ask about, by the verbs of the timeline. */
const TOPICS: [RegExp, string[]][] = [
  [/\bf[ae]ll/i, ["fall"]],
  [/\b(?:smoke|fire)/i, ["emit_smoke"]],
  [/\b(?:wav(?:e|ing)|signal|gestur)/i, ["gesture"]],
];

/** Whether an action makes the answer yes. A question about anything else is taken to ask about the incidents. */
export function isAskedAbout(prompt: string, action: Action): boolean {
  const verbs = TOPICS.flatMap(([topic, named]) => (topic.test(prompt) ? named : []));
  return verbs.length > 0 ? verbs.includes(action.verb) : action.critical !== undefined;
}

function answer(prompt: string, { actions }: Observation): string {
  const found = actions.find((action) => isAskedAbout(prompt, action));
  const reason = found ? sentenceOf(found) : "Nothing of the kind is in view.";
  if (/\bJSON\b/i.test(prompt)) return JSON.stringify({ alert: found !== undefined, reason });
  const word = found ? "Yes" : "No";
  return /\b(?:why|reason|explain)/i.test(prompt) ? `Answer: ${word}\nReason: ${reason}` : word;
}

function jsonCaption(place: Place, seen: Observation): string {
  const events = seen.actions.map((action) => ({
    start: Number(action.start.toFixed(1)),
    end: Number(action.end.toFixed(1)),
    description: sentenceOf(action),
  }));
  const summary = proseCaption(place, { ...seen, actions: [] });
  return `\`\`\`json\n${JSON.stringify({ summary, events }, null, 2)}\n\`\`\``;
}

/** Words what was seen in the form that the prompt asks for. */
export function replyTo(prompt: string, place: Place, seen: Observation, times: number[]): string {
  if (/ENTITIES/i.test(prompt)) return structuredCaption(place, seen, times);
  if (ASKS_FOR_ANSWER.test(prompt)) return answer(prompt, seen);
  return /\bJSON\b/i.test(prompt) ? jsonCaption(place, seen) : proseCaption(place, seen);
}
