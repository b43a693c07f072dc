import { UserError } from "../platform/errors.ts";

const LONGEST_QUERY = 1000;

/** The fault is the query's own, so other queries can go on. */
export class UnreadableQuery extends UserError {}

export function checkQuery(query: string): void {
  if (query.length > LONGEST_QUERY) {
    throw new UnreadableQuery(
      `The query is longer than ${LONGEST_QUERY} characters.`,
      "Describe the moment in one sentence.",
    );
  }
  if (!/[\p{L}\p{N}]/u.test(query))
    throw new UnreadableQuery("The query is empty.", "Describe the moment in one sentence.");
}

const QUOTE = /["“„「«]([^"“”„「」«»]+)["”“」»]|(?<!\S)['‘](\S.{0,200}?)['’](?![\p{L}\p{N}])/gu;

/** Stands where a quotation was, with its number, so that nothing inside one is read as an operator. */
export const QUOTE_MARK = String.raw`\uE000\d+\uE000`;

/** The quotations of one query, while marks stand for them. */
export class Quotations {
  private readonly texts: string[] = [];

  markFor(text: string): string {
    return `\uE000${this.texts.push(text) - 1}\uE000`;
  }

  hide(query: string): string {
    const spaced = query.normalize().replace(/[\s\uE000]+/g, " ");
    return spaced.replace(QUOTE, (_, double, single) => this.markFor(double ?? single)).trim();
  }

  behind(text: string): string[] {
    return (text.match(new RegExp(QUOTE_MARK, "g")) ?? []).map((mark) => this.texts[Number(mark.slice(1, -1))] ?? "");
  }

  restore(text: string): string {
    return text.replace(new RegExp(QUOTE_MARK, "g"), (mark) => `"${this.behind(mark)[0]}"`);
  }
}
