import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { describeError, UserError } from "./errors.ts";

/** Text as one cell. What a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvCell(text: string): string {
  return stringify([[text]], { eof: false, escape_formulas: true, quoted_match: /[\r\n;\t|]/ });
}

export interface CsvRow {
  line: number;
  /** Later than `line` where a cell holds a line break. */
  lastLine: number;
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

export interface CsvTable {
  columns: string[];
  delimiter: string;
  rows: CsvRow[];
}

interface TableShape {
  required: string[];
  /** Gives other headings the names that the caller knows. */
  rename?(names: string[]): string[];
  /** For a table with no header. */
  columns?: string[];
}

function findHeader(lines: string[], shape: TableShape): (Omit<CsvTable, "rows"> & { linesUsed: number }) | null {
  for (const [index, line] of lines.slice(0, HEADER_WITHIN_LINES).entries()) {
    for (const delimiter of SEPARATORS.toReversed()) {
      const names = line.replaceAll('"', "").split(delimiter).map(columnName);
      if (shape.columns && names.length >= shape.columns.length)
        return { columns: shape.columns, delimiter, linesUsed: 0 };
      const columns = shape.rename?.(names) ?? names;
      if (shape.required.every((name) => columns.includes(name))) return { columns, delimiter, linesUsed: index + 1 };
    }
  }
  return null;
}

/** Reads a table as spreadsheets save it. The header is the first line that names all of the `required` columns. */
export function readTable(text: string, source: string, shape: TableShape): CsvTable {
  const lines = text.split(/\r\n?|\n/);
  const header = findHeader(lines, shape);
  if (!header) {
    throw new UserError(
      `${source} has no header row with the columns ${shape.required.join(", ")}.`,
      "Save it as UTF-8 CSV with its header.",
    );
  }
  const { columns, delimiter, linesUsed } = header;
  const rows: CsvRow[] = [];
  let lastLine = linesUsed;
  const addRow = (record: string[], { lines: read }: { lines: number }): null => {
    const line = lastLine + 1;
    lastLine = linesUsed + read;
    const cells = Object.fromEntries(columns.map((name, column) => [name, record[column]?.replace(/^'/, "") ?? ""]));
    if (record.some((cell) => cell !== "")) rows.push({ line, lastLine, cells });
    return null;
  };
  try {
    const options = { relax_column_count: true, relax_quotes: true, trim: true, record_delimiter: "\n" };
    parse(lines.slice(linesUsed).join("\n"), { ...options, delimiter, on_record: addRow });
  } catch (error) {
    throw new UserError(`${source} is not valid CSV (${describeError(error)}).`, "Correct that line.");
  }
  return { columns, delimiter, rows };
}

export function readCsv(text: string, required: string[], source: string): CsvRow[] {
  return readTable(text, source, { required }).rows;
}
