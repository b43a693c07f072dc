import { realpathSync } from "node:fs";
import { join } from "node:path";
import { type Container, pathBelow } from "../docker/container.ts";

/** The start scripts and server sources that a change touches. */
export interface ChangedSource {
  repository: string;
  /** Relative to the repository. */
  files: string[];
  /** Null for a file that the change adds. */
  readBase(file: string): Promise<Buffer | null>;
}

// Files above 1 MB, such as videos and weights, are linked and not copied.
const COPY = String.raw`mkdir -p "$2" && cd "$1" &&
  find . -name .git -prune -o \( -type d -o -type l -o -type f -size -2048 \) -print0 |
  tar --null --no-recursion -T - -cf - | tar -xf - -C "$2" &&
  find . -name .git -prune -o -type f -size +2047 -exec ln -s "$1/{}" "$2/{}" \;`;
const REPLACE = 'mkdir -p "$(dirname "$1")" && rm -f "$1" && cat > "$1" && chmod +x "$1"';

/** A changed file's path below `folder` in the container, or null where that folder is not the reviewed checkout. */
export function placeOf(container: Container, folder: string, source: ChangedSource, file: string): string | null {
  const mounted = container.pathOutside(folder);
  return mounted && pathBelow(mounted, join(realpathSync(source.repository), file));
}

/** Builds the base revision of `folder` at `copy`, inside the container. The checkout itself is left alone. */
export async function copyBaseSource(
  container: Container,
  folder: string,
  copy: string,
  source: ChangedSource,
): Promise<void> {
  await container.run(COPY, [folder, copy], { seconds: 1200 });
  for (const file of source.files) {
    const place = placeOf(container, folder, source, file);
    if (!place) continue;
    const input = await source.readBase(file);
    await container.run(input ? REPLACE : 'rm -f "$1"', [`${copy}/${place}`], { input: input ?? undefined });
  }
}
