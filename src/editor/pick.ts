/** A report takes the focus back when the palette closes, which would close a list that opened meanwhile. */
export const STAYS_OPEN = { ignoreFocusOut: true };
