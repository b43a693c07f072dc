import { saysNothing } from "./sections.ts";

export type Fields = Record<string, string | undefined>;
type Field = [key: string, value: string];

/** The fields of one kind of record, and how to read an entry that is written without keys. */
export interface RecordShape {
  /** The first one names the record. */
  keys: string[];
  anyKey: RegExp;
  readBare(text: string): Field[] | null;
}

export function recordShape(keys: string[], readBare: RecordShape["readBare"] = () => null): RecordShape {
  const names = keys.map((key) => key.replace("_", "[_ -]")).join("|");
  return { keys, anyKey: new RegExp(`(?:^|[,;|({] ?| )"?(${names})"? ?[:=：]`, "i"), readBare };
}

function keyName(written: string): string {
  return written.trim().toLowerCase().replace(/[ -]/g, "_");
}

/** Free text on a line of its own, in which "response time:" is no key. */
const FREE_TEXT = /^(attributes|description) ?:(?!.*(?:[,;|] ?(?:time|participants)|[ _-]seen) ?:)(.*)$/i;

/** Several fields may share a line, after an optional part without a key: `E1 (category: person)`. */
function readFields(line: string, shape: RecordShape): { bare: Field[]; keyed: Field[] } | null {
  const [, freeKey = "", freeText = ""] = FREE_TEXT.exec(line) ?? [];
  const [lead = "", ...parts] = shape.keys.includes(keyName(freeKey))
    ? ["", freeKey, freeText]
    : line.split(shape.anyKey);
  const bare = /[\p{L}\d]/u.test(lead) ? shape.readBare(lead.trim()) : [];
  if (parts.length === 0 && !bare) return null;
  const keyed: Field[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const value = (parts[index + 1] ?? "").trim().replace(/^["[]|["\]]?[,;|}]?$/g, "");
    keyed.push([keyName(parts[index] ?? ""), value.trim()]);
  }
  return { bare: bare ?? [], keyed };
}

/** A field that nobody asked for, such as `severity: high`. A sentence after a capital may be a lost entry. */
const EXTRA_FIELD = /^(?:[a-z_]+: |\w+(?: \w+)?: \S+(?: \S+)?$)/;

function cells(row: string): string[] {
  return row.replace(/^\||\|$/g, "").split("|");
}

/** Groups a section's lines into records. A key that comes again opens the next record. */
export function readRecords(lines: string[], shape: RecordShape, unreadable: (line: string) => void): Fields[] {
  const records: Fields[] = [];
  let record: Fields | undefined;
  let columns: string[] | undefined;
  let last: Field = ["", ""];
  // A title such as `E1: forklift` is often followed by the same record's fields, which replace what it implied.
  const implied = new Set<string>();
  const add = ([key, value]: Field, isImplied = false): void => {
    const restates = !isImplied && implied.delete(key) && (key !== shape.keys[0] || isSame(record?.[key], value));
    if (!record || (record[key] !== undefined && !restates)) {
      record = {};
      records.push(record);
      implied.clear();
    }
    if (isImplied) implied.add(key);
    record[key] = value;
    last = [key, value];
  };
  for (const line of lines) {
    const row = line.startsWith("|") ? cells(line) : null;
    if (row && columns) for (const [index, cell] of row.entries()) add([columns[index] ?? `${index}`, cell.trim()]);
    else if (row?.some((cell) => shape.keys.includes(keyName(cell)))) columns = row.map(keyName);
    else if (!saysNothing(line)) {
      const fields = readFields(row?.join(",").trim() ?? line, shape);
      if (fields) {
        for (const field of fields.bare) add(field, true);
        for (const field of fields.keyed) add(field);
      } else if (record && continues(last, line)) record[last[0]] += `${last[0] === "attributes" ? "," : ""} ${line}`;
      else if (!(record && EXTRA_FIELD.test(line))) unreadable(line);
    }
  }
  return records;
}

function isSame(implied: string | undefined, written: string): boolean {
  return keyName(implied ?? "") === keyName(written);
}

/** A list under its key, or a wrapped line. A new sentence may be an entry of its own. */
function continues([key, value]: Field, line: string): boolean {
  const isFreeText = key === "attributes" || key === "description";
  return isFreeText && !line.includes(": ") && (value === "" || !/^\p{Lu}/u.test(line));
}
