import { saysNothing } from "./sections.ts";

export type Fields = Record<string, string | undefined>;
type Field = [key: string, value: string];

/** The fields of one kind of record, and how to read an entry that is written without keys. */
export interface RecordShape {
  anyKey: RegExp;
  readBare(text: string): Field[] | null;
}

export function recordShape(keys: string[], readBare: RecordShape["readBare"] = () => null): RecordShape {
  const names = keys.map((key) => key.replace("_", "[_ -]")).join("|");
  return { anyKey: new RegExp(`(?:^|[,;|({] ?| )"?(${names})"? ?[:=：]`, "i"), readBare };
}

function keyName(written: string): string {
  return written.trim().toLowerCase().replace(/[ -]/g, "_");
}

/** Several fields may share a line, after an optional part without a key: `E1 (category: person)`. */
function readFields(line: string, shape: RecordShape): Field[] | null {
  const [lead = "", ...parts] = line.split(shape.anyKey);
  const bare = /[\p{L}\d]/u.test(lead) ? shape.readBare(lead.trim()) : [];
  if (parts.length === 0) return bare;
  const fields = bare ?? [];
  for (let index = 0; index < parts.length; index += 2) {
    const value = (parts[index + 1] ?? "").trim().replace(/^["[]|["\]]?[,;|}]?$/g, "");
    fields.push([keyName(parts[index] ?? ""), value.trim()]);
  }
  return fields;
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
  let lastKey = "";
  const add = (key: string, value: string): void => {
    if (!record || record[key] !== undefined) {
      record = {};
      records.push(record);
    }
    record[key] = value;
    lastKey = key;
  };
  for (const line of lines) {
    if (line.startsWith("|")) {
      if (columns) for (const [index, cell] of cells(line).entries()) add(columns[index] ?? `${index}`, cell.trim());
      else columns = cells(line).map(keyName);
    } else if (!saysNothing(line)) {
      const fields = readFields(line, shape);
      if (fields) for (const [name, value] of fields) mergeOrAdd(name, value);
      else if (record && (lastKey === "attributes" || lastKey === "description") && !line.includes(": ")) {
        record[lastKey] += `${lastKey === "attributes" ? "," : ""} ${line}`;
      } else if (!(record && EXTRA_FIELD.test(line))) unreadable(line);
    }
  }
  return records;

  // A title such as `E1` is often followed by `id: E1`, which is the same record.
  function mergeOrAdd(key: string, value: string): void {
    if (!(record && record[key] === value && Object.keys(record).length === 1)) add(key, value);
  }
}
