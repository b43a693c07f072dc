// Changes to the simulator's captions, and to any prose.

export type Edit = (caption: string, id: number) => string;

export function inSection(name: string, edit: (lines: string[], id: number) => string[]): Edit {
  return (caption, id) =>
    caption.replace(
      new RegExp(`(?<=## ${name}\n)[^]*?(?=\n\n|$)`),
      (body) => edit(body === "none" ? [] : body.split("\n"), id).join("\n") || "none",
    );
}

export function swap(a: string, b: string): Edit {
  return (caption) => caption.replace(new RegExp(`\\b(?:${a}|${b})\\b`, "g"), (found) => (found === a ? b : a));
}

export function replace(from: RegExp, to: string): Edit {
  return (caption) => caption.replace(from, to);
}

export function inSentences(edit: (sentences: string[]) => string[]): Edit {
  return (caption) => edit(caption.split(/(?<=\.)\s+/)).join(" ");
}

export function both(first: Edit, second: Edit): Edit {
  return (caption, id) => second(first(caption, id), id);
}

export const STAMP = /\[[^\]]*\] /;

export function retimed(time: (seconds: number, from: number, isEnd: boolean) => number): Edit {
  return inSection("TIMELINE", (lines, id) =>
    lines.map((line) =>
      line.replace(/([\d.]+)–([\d.]+)/, (_, start, end) =>
        [time(Number(start), id * 10, false), time(Number(end), id * 10, true)].sort((a, b) => a - b).join("–"),
      ),
    ),
  );
}

/** The id of the first entity of a subtype. */
export function idOf(caption: string, subtype: string) {
  return new RegExp(`id: (E\\d)\n.*\n.*subtype: ${subtype}`).exec(caption)?.[1] ?? "E2";
}
