const HIDDEN = "[redacted]";
const known = new Set<string>();

/** From now on, `redact` hides this value wherever it appears. */
export function rememberSecret(value: string): void {
  if (value.length >= 6) known.add(value);
}

export function redact(text: string): string {
  let clean = text.replace(/(?<=:\/\/)[^\s/@]+(?=@)/g, HIDDEN);
  for (const secret of known) clean = clean.replaceAll(secret, HIDDEN);
  return clean;
}
