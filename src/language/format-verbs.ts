// A structured caption may use only the format's two dozen verbs, so each stands for several everyday ones.
// WordNet files most of these apart.

/** Any of a line may stand for any other. */
const SYNONYMS = [
  "enter arrive come_in",
  "exit leave depart disappear",
  "stop halt",
  "pick_up grab lift",
  "close shut",
  "push shove",
  "pull drag",
  "run jog sprint dash",
  "collide crash hit bump ram",
  "hand give hand_over",
  "look watch stare glance",
  "speak talk chat converse",
];

/** The first of a line may stand for each of the others, which differ among themselves. */
const KINDS = [
  "fall collapse tumble topple trip slip",
  "gesture wave point signal",
  "put_down drop set_down",
  "stand get_up",
];

// Not the reverse, since "appears to be" enters nothing.
const paraphrases = new Map<string, string[]>([["enter", ["appear"]]]);

function link(verb: string, others: string[]): void {
  paraphrases.set(verb, [...(paraphrases.get(verb) ?? []), ...others]);
}

for (const verbs of SYNONYMS.map((line) => line.split(" "))) for (const verb of verbs) link(verb, verbs);
for (const [general = "", ...kinds] of KINDS.map((line) => line.split(" "))) {
  link(general, kinds);
  for (const kind of kinds) link(kind, [general]);
}

/** The verbs that this one may be reported as. "Falls down" is also "falls". */
export function paraphrasesOf(lemma: string): string[] {
  return [lemma, lemma.split("_")[0] ?? lemma, ...(paraphrases.get(lemma) ?? [])];
}
