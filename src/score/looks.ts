// Every look at a growing sample is one more chance to err, so the looks share the error rates.

/** A look is counted from 1. Look 0 is the only one at captions that cannot be added to. */
function shareOf(look: number): number {
  return look === 0 ? 1 : look === 1 ? 0.5 : 0.3 * 0.4 ** (look - 2);
}

/** This look's part of a test's chance of calling an equal pair worse. */
export function lossErrorRate(rate: number, look: number): number {
  return rate * shareOf(look);
}

/** This look's chance of passing a loss that equals the margin. Over any number of looks they add up to 4.8%. */
export function passErrorRate(look: number): number {
  return look === 0 ? 0.025 : 0.048 * shareOf(look);
}
