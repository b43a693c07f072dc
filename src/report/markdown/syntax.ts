/** Keeps captions, names and settings text: no markup, links, mentions or table breaks. */
export function text(untrusted: string): string {
  return untrusted
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/[\\`*[\]|~$]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[#+=-]/gu, "\\$&")
    .replace(/^(\d+)([.)] )/, "$1\\$2")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@|#(?=\d)|:(?=\/\/)|\bwww(?=\.)/gi, "$&\u2060");
}

/** Cells are Markdown already. */
export function table(header: string[], rows: (string | number)[][]): string {
  const line = (cells: (string | number)[]): string =>
    `|${cells.map((cell) => (cell === "" ? " " : ` ${cell} `)).join("|")}|`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** Items are plain text. */
export function bullets(items: string[], most = Infinity): string {
  const rest = items.length > most ? [`- and ${items.length - most} more`] : [];
  return [...items.slice(0, most).map((item) => `- ${text(item)}`), ...rest].join("\n");
}

export function blocks(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function section(title: string, body: string): string {
  return body && `### ${title}\n\n${body}`;
}
