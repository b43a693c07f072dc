const GREEK_LETTERS = "αβγδεζηθικλμνξοπρςστυφχψω";
const GREEK_NAMES =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega".split(
    " ",
  );
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const LATEX_SYMBOLS: Record<string, string> = {
  times: "×",
  cdot: "·",
  infty: "∞",
  pm: "±",
  le: "≤",
  leq: "≤",
  ge: "≥",
  geq: "≥",
  langle: "⟨",
  rangle: "⟩",
  circ: "°",
  odot: "⊙",
};
const DECIMAL = /^[-+]?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?$/;
const POWER = /^(?:(.+)[×x*·]|(-))?(\d+)\^\(?([-+]?\d+(?:\.\d+)?)\)?$/;

/** One spelling, in lower case, for LaTeX commands, Greek letters, dashes and runs of spaces. */
export function spelling(text: string): string {
  return text
    .replace(/\\frac\{([^{}]*)\}\{([^{}]*)\}/g, "$1/$2")
    .replace(/\\(?:text\w*|math\w+|operatorname|left|right|rm)\b|\\[()[\],;! ]|\$/g, "")
    .replace(/\\(?:var)?([a-z]+)/gi, (_, name: string) => LATEX_SYMBOLS[name] ?? name)
    .toLowerCase()
    .replace(/[α-ω]/g, (letter) => GREEK_NAMES[GREEK_LETTERS.indexOf(letter)] ?? letter)
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/[‘’′]/g, "'")
    .replace(/[\\{}]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** Also flattens raised and lowered characters. That can merge different terms, so it never proves a match. */
export function looseSpelling(text: string): string {
  return spelling(text.replace(/[⁰¹²³⁴-⁹⁺⁻]+/g, "^$&").normalize("NFKC"));
}

function readPlain(text: string): number | null {
  if (NUMBER_WORDS.includes(text)) return NUMBER_WORDS.indexOf(text);
  if (DECIMAL.test(text)) return Number(text.replaceAll(",", ""));
  const [, factor, minus, base, exponent] = POWER.exec(text) ?? [];
  const [, above, below] = /^(-?\d+)\/(\d+)$/.exec(text) ?? [];
  const scale = minus ? -1 : factor ? readPlain(factor) : 1;
  if (base && scale !== null) return scale * Number(base) ** Number(exponent);
  return above ? Number(above) / Number(below) : null;
}

/** The value of a text that is one number and nothing else: 1,000, 1e3, 10^3, 1k, 3/4, "five" or 40%. */
export function readNumber(written: string): number | null {
  const text = looseSpelling(written)
    .replace(/ ?([×*·^%]|(?<=\d )x) ?/g, "$1")
    .replace(/%$/, "");
  const thousands = /\dk$/.test(text);
  const value = readPlain(thousands ? text.slice(0, -1) : text);
  return value === null || !Number.isFinite(value) ? null : value * (thousands ? 1000 : 1);
}

/** A number written out, with no power, fraction or unit to interpret. */
export function isPlainNumber(written: string): boolean {
  const text = spelling(written);
  return DECIMAL.test(text) || NUMBER_WORDS.includes(text);
}

/** Equal but for floating-point error. */
export function sameNumber(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-12 * Math.max(Math.abs(a), Math.abs(b));
}
