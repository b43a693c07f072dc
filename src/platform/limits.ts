const MB = 1024 * 1024;

/** Input past these limits is refused. They are listed in docs/cli.md. */
export const LIMITS = {
  fileBytes: 256 * MB,
  configBytes: 4 * MB,
  captionCharacters: 4 * MB,
  chunksPerScene: 100_000,
  itemsPerSection: 300,
  labels: 100_000,
  labelsBytes: 32 * MB,
  replyBytes: 8 * MB,
} as const;

export function megabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}
