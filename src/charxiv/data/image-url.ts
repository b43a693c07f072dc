import { readFile } from "node:fs/promises";

/** The type goes by the content, since every image unpacked from parquet is named .jpg. */
export async function imageUrl(path: string): Promise<string> {
  const bytes = await readFile(path);
  const type = bytes.toString("latin1", 1, 4) === "PNG" ? "png" : "jpeg";
  return `data:image/${type};base64,${bytes.toString("base64")}`;
}
