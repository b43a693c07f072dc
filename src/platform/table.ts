import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { describeError, UserError } from "./errors.ts";

/** Text as one cell. What a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvCell(text: string): string {
  return stringify([[text]], { eof: false, escape_formulas: true, quoted_match: /[\r\n;\t]/ });
}

export interface CsvRow {
  line: number;
  /** By column name, in lower case with underscores. */
  cells: Record<string, string>;
}

function columnName(written: string): string {
  return written
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
}

const SEPARATORS = [",", ";", "\t", "|"];
const HEADER_WITHIN_LINES = 50;

/** Reads a table as spreadsheets save it. The header is the first line that names all of the `required` columns. */
export function readCsv(text: string, required: string[], source: string): CsvRow[] {
  const options = { relax_column_count: true, relax_quotes: true, trim: true, record_delimiter: ["\r\n", "\n", "\r"] };
  for (const [index, line] of text.split(/\r\n?|\n/, HEADER_WITHIN_LINES).entries()) {
    for (const delimiter of SEPARATORS) {
      const columns = line.replaceAll('"', "").split(delimiter).map(columnName);
      if (!required.every((name) => columns.includes(name))) continue;
      try {
        const body = text
          .split(/\r\n?|\n/)
          .slice(index + 1)
          .join("\n");
        return parse(body, { ...options, delimiter }).flatMap((record, row) => {
          if (record.every((cell) => cell === "")) return [];
          const cells = Object.fromEntries(
            columns.map((name, column) => [name, record[column]?.replace(/^'/, "") ?? ""]),
          );
          return { line: index + row + 2, cells };
        });
      } catch (error) {
        throw new UserError(`${source} is not valid CSV (${describeError(error)}).`, "Correct that line.");
      }
    }
  }
  throw new UserError(
    `${source} has no header row with the columns ${required.join(", ")}.`,
    "Save it as UTF-8 CSV with its header.",
  );
}
