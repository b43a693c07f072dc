export interface Told {
  text: string;
  start: number;
  end: number;
}

const clock = (seconds: number) =>
  `${String(Math.floor(seconds / 60)).padStart(2, "0")}:${(seconds % 60).toFixed(2).padStart(5, "0")}`;
const each = (write: (told: Told, index: number) => string, joiner: string) => (all: Told[]) =>
  all.map(write).join(joiner);
const plain = each(({ text }) => text, " ");
const bare = (text: string) => text.replace(/\.$/, "");
const lowered = (text: string) => text.charAt(0).toLowerCase() + text.slice(1);
const objects = (all: Told[]) =>
  all.map(({ text, start, end }) => ({ start: clock(start), end: clock(end), caption: text }));

/** Ways in which models wrap sentences and give no times. */
export const UNTIMED: Record<string, (told: Told[]) => string> = {
  plain,
  lines: each(({ text }) => text, "\n"),
  bullets: each(({ text }) => `- ${text}`, "\n"),
  numbered: each(({ text }, index) => `${index + 1}. **${text}**`, "\n"),
  "labelled line": (all) => `**Description:** ${plain(all)}`,
  "reasoning and answer tags": (all) => `<think>\nA dog barks.\n</think>\n<answer>\n${plain(all)}\n</answer>`,
  "own tags": (all) => `<caption>${plain(all)}</caption>`,
  "box tokens": (all) => `<|begin_of_box|>${plain(all)}<|end_of_box|><|im_end|>`,
  regions: each(
    ({ text }) =>
      text.replace(/^\w+ \w+/, "<|object_ref_start|>$&<|object_ref_end|><|box_start|>(12,40),(300,512)<|box_end|>"),
    " ",
  ),
  "JSON field": (all) => JSON.stringify({ description: plain(all), confidence: 0.9 }),
  "JSON list": (all) => JSON.stringify(all.map(({ text }) => text)),
  "Python dict": (all) => `{'summary': '${plain(all)}', 'notes': None,}`,
};

/** Ways that keep each sentence's start and end. */
export const TIMED: Record<string, (told: Told[]) => string> = {
  "stamps at both ends": each(({ text, start, end }) => `<${start.toFixed(1)}> ${text} <${end.toFixed(1)}>`, " "),
  "glued stamps": each(({ text, start, end }) => `<${start}><${end}>${bare(text)}`, ""),
  "range tags": each(({ text, start, end }) => `<${start} - ${end} seconds> ${text}`, " "),
  "bracketed clock": each(({ text, start, end }) => `- [${clock(start)}–${clock(end)}] ${text}`, "\n"),
  "leading range": each(({ text, start, end }) => `**${start}s - ${end}s:** ${text}`, "\n"),
  "range before the full stop": each(({ text, start, end }) => `${bare(text)} (${start}-${end} s).`, " "),
  "stamps after": each(({ text, start, end }) => `${text} <${start}><${end}>`, "\n"),
  words: each(({ text, start, end }) => `From ${start} to ${end} seconds, ${lowered(text)}`, " "),
  table: (all) => `| Time | Event |\n|---|---|\n${all.map((t) => `| ${t.start}-${t.end} s | ${t.text} |`).join("\n")}`,
  cues: each(({ text, start, end }, index) => `${index + 1}\n00:${clock(start)} --> 00:${clock(end)}\n${text}`, "\n\n"),
  YAML: each(({ text, start, end }) => `- start: ${start}\n  end: ${end}\n  description: ${text}`, "\n"),
  "XML attributes": each(({ text, start, end }) => `<event start="${start}" end="${end}">${text}</event>`, ""),
  "XML fields": each(
    ({ text, start, end }) => `<event><start>${start}</start><end>${end}</end><text>${text}</text></event>`,
    "\n",
  ),
  "fenced JSON": (all) => `Here are the events:\n\`\`\`json\n${JSON.stringify(objects(all), null, 2)}\n\`\`\``,
  "JSON lines": (all) =>
    objects(all)
      .map((object) => JSON.stringify(object))
      .join("\n"),
  "nested JSON": (all) =>
    JSON.stringify({
      events: all.map(({ text, start, end }, id) => ({
        id,
        description: text,
        timeRange: [start, end],
        bbox_2d: [1, 2, 3, 4],
      })),
    }),
};

const word = (yes: boolean) => (yes ? "Yes" : "No");

/** Ways to answer "Is anyone without a hard hat?" */
export const ANSWER_FORMS: Record<string, (yes: boolean) => string> = {
  bare: word,
  "styled, in capitals": (yes) => `**${word(yes).toUpperCase()}.**`,
  "with a reason": (yes) => (yes ? "Yes, a worker has no hard hat." : "No, everyone wears one."),
  "a labelled line": (yes) => `Incident seen: ${word(yes)}\nWhy: A worker lifts a box.`,
  "after the question": (yes) => `Is anyone without a hard hat? ${word(yes)}.`,
  "at the end": (yes) => `Two people are in view. So the answer is ${word(yes).toLowerCase()}.`,
  "a lettered choice": (yes) => (yes ? "(A) Yes" : "(B) No"),
  "in passing": (yes) => `Going by the frames, ${word(yes).toLowerCase()}, I think.`,
  "with a cause": (yes) => `Violation: ${word(yes)} because of what he wears`,
  "a JSON boolean": (yes) => `\`\`\`json\n{"violation": ${yes}, "confidence": 0.9}\n\`\`\``,
  "a JSON string": (yes) => JSON.stringify({ reason: "A worker lifts a box.", answer: word(yes).toLowerCase() }),
  "the keys of the blueprint's rules": (yes) =>
    JSON.stringify({
      prediction_class_id: Number(!yes),
      prediction_label: yes ? "PPE Violation" : "No PPE Violation",
      prediction_answer: word(yes),
      video_description: yes ? "One of two workers is bareheaded." : "Two workers wear hats.",
    }),
  "after reasoning": (yes) => `<think>Yes or no? It is true that men work.</think>\n<answer>${word(yes)}</answer>`,
  "in its own tag": (yes) => `<alert>${yes}</alert>`,
  "in box tokens": (yes) => `<|begin_of_box|>${word(yes)}<|end_of_box|>`,
  boxed: (yes) => `\\boxed{${word(yes)}}`,
};
