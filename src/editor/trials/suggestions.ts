/** Values worth trying for a setting that has this one now: for a number, a few below it and itself. */
export function valuesToTry(value: string | null): string[] {
  if (value === null) return [];
  if (/^(true|false)$/i.test(value)) return ["true", "false"];
  if (!/^\d+(\.\d+)?$/.test(value)) return [];
  const scaled = (share: number): number =>
    value.includes(".")
      ? Number((share * Number(value)).toPrecision(2))
      : Math.max(1, Math.round(share * Number(value)));
  const shares = Number(value) > 8 || value.includes(".") ? [0.25, 0.5, 0.75, 1] : [1, 2, 3, 4];
  return [...new Set(shares.map(scaled))].map(String);
}
