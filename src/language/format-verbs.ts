// A structured caption may use only the format's two dozen verbs, so each stands for several everyday ones.
// WordNet files most of these apart.
const EVERYDAY_VERBS: Record<string, string> = {
  enter: "arrive come_in",
  exit: "leave depart disappear",
  stop: "halt brake",
  pick_up: "grab lift",
  put_down: "drop set_down",
  close: "shut",
  push: "shove",
  pull: "drag",
  stand: "get_up",
  run: "jog sprint dash",
  fall: "collapse tumble topple trip slip",
  collide: "crash hit bump ram",
  hand: "give hand_over",
  gesture: "wave point signal",
  look: "watch stare glance",
  speak: "talk chat converse",
};

const paraphrases = new Map<string, string[]>([["enter", ["appear"]]]);
for (const [verb, others] of Object.entries(EVERYDAY_VERBS)) {
  paraphrases.set(verb, [...(paraphrases.get(verb) ?? []), ...others.split(" ")]);
  for (const other of others.split(" ")) paraphrases.set(other, [verb]);
}

/** The other verbs that this one may be reported as. "Falls down" is also "falls". */
export function paraphrasesOf(lemma: string): string[] {
  const [base = lemma] = lemma.split("_");
  return [...(paraphrases.get(lemma) ?? []), ...(base === lemma ? [] : [base])];
}
