import type { Source } from "./types.ts";
import { fieldsOf, type YamlFile, type YamlPath } from "./yaml-file.ts";

/** A file, then the keys that lead to a part of it. */
export type Place = string[];

export interface Leaf {
  place: Place;
  value: string;
  source: Source;
}

const ID_KEYS = ["rule_id", "alert_type", "id", "name"];

/** What a list item is known by, so that adding one does not look like an edit to all that follow. */
export function itemKey(item: unknown, index: number): string {
  if (typeof item !== "object") return String(item);
  const fields = fieldsOf(item);
  return String(ID_KEYS.map((key) => fields[key]).find((id) => typeof id === "string") ?? index);
}

/** Every scalar of a document, by its place. */
export function leavesOf(document: Pick<YamlFile, "value" | "source">, file: string): Map<string, Leaf> {
  const leaves = new Map<string, Leaf>();
  const visit = (value: unknown, place: Place, path: YamlPath): void => {
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) visit(item, [...place, itemKey(item, index)], [...path, index]);
    } else if (typeof value === "object" && value !== null) {
      for (const [key, child] of Object.entries(value)) visit(child, [...place, key], [...path, key]);
    } else {
      let key = JSON.stringify(place);
      while (leaves.has(key)) key += "+";
      leaves.set(key, {
        place,
        value: String(value ?? ""),
        get source() {
          return document.source(path);
        },
      });
    }
  };
  visit(document.value, [file], []);
  return leaves;
}

/** Which parts of the changed files a reader has accounted for, and which it knows to matter without reading them. */
export class Coverage {
  private readonly marks = new Map<string, "read" | "suspect">();
  /** Variables that go into the server's settings, and into a client's. */
  readonly serverVariables = new Set<string>();
  readonly clientVariables = new Set<string>();
  /** Files and folders in which any edit may matter, each with the reason. */
  readonly vital = new Map<string, string>();

  /** Files with a part that is known to matter. */
  readonly files = new Set<string>();

  read(places: Place[]): void {
    for (const place of places) this.marks.set(JSON.stringify(place), "read");
  }

  suspect(places: Place[]): void {
    for (const place of places) {
      if (!this.marks.has(JSON.stringify(place))) this.marks.set(JSON.stringify(place), "suspect");
      this.files.add(place[0] ?? "");
    }
  }

  /** The mark nearest to the place. */
  markOf(place: Place): "read" | "suspect" | undefined {
    return place.length === 0 ? undefined : (this.marks.get(JSON.stringify(place)) ?? this.markOf(place.slice(0, -1)));
  }
}
