/** What a text's small words tell. Each cue is 1, -1, or 0 where it does not say. */
export interface Cues {
  /** "A man" brings someone in; "the man", "he" and "then" go on with them. */
  opens: number;
  male: number;
}

const OPENING_WEIGHT = 0.1;
const SEX_WEIGHT = 0.15;

export function cuesOf(text: string): Cues {
  const says = (pattern: RegExp): number => Number(pattern.test(text));
  return {
    opens: says(/^(?:an?|two|several|some) /i) - says(/^(?:the|he|she|they|it|then|after)\b/i),
    male: says(/\b(?:he|his|him|man|men|boys?|guys?)\b/i) - says(/\b(?:she|her|woman|women|girls?|lady|ladies)\b/i),
  };
}

/** A factor near 1: a little more where the cues agree, a little less where they differ. */
export function cueAgreement(a: Cues, b: Cues): number {
  return (1 + OPENING_WEIGHT * a.opens * b.opens) * (1 + SEX_WEIGHT * a.male * b.male);
}
