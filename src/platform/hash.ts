import { hash } from "node:crypto";

/** A stable key for JSON-serialisable content. */
export function contentKey(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 32);
}
