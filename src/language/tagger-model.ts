// Built into a file of its own, which `tagger.ts` loads when a sentence first needs it. Most records never do.
import model from "wink-eng-lite-web-model";
import winkNlp, { type WinkMethods } from "wink-nlp";

export const tagger: WinkMethods = winkNlp(model, ["pos"]);
