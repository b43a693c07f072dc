import type { MsRange } from "../video/time-base.ts";
import { normalised } from "./quotes.ts";
import type { Passage } from "./search-index.ts";
import { firstWhere, type Timeline } from "./timeline.ts";
import type { Footage, Subtitle } from "./types.ts";
import { post, readWording, type Wording } from "./wording.ts";

/** A subtitle or, without subtitles, all that is said in one segment. */
export interface Utterance extends Subtitle {
  wording: Wording;
  /** No long pause parts it from the one before. */
  goesOn: boolean;
  /** What is on screen meanwhile; never empty. */
  passages: Passage[];
}

/** After a longer silence, the next words no longer go on with the same phrase. */
const LONGEST_PAUSE_MS = 5000;

function spokenIn(footage: Footage, timeline: Timeline): Omit<Utterance, "wording" | "goesOn">[] {
  return (
    footage.subtitles?.map((cue) => ({ ...cue, passages: timeline.during(cue) })) ??
    timeline.passages.flatMap((passage) => {
      const { startMs, endMs, dialogue: text } = passage;
      return text.trim() === "" ? [] : { startMs, endMs, text, passages: [passage] };
    })
  );
}

/** All that is said, on a timeline of its own. */
export class Dialogue {
  /** In time order within each video. */
  readonly utterances: Utterance[] = [];
  /** The positions of the utterances that have each term, negated or not. */
  readonly heard = new Map<string, number[]>();
  /** Every word in a row, so that a phrase is found wherever the cues cut it. A bar stands for each long pause. */
  private readonly script: string;
  /** Where each utterance ends in `script`. */
  private readonly ends: number[] = [];
  private readonly byFootage = new Map<Footage, Utterance[]>();

  constructor(timelines: Map<Footage, Timeline>) {
    let script = "";
    for (const [footage, timeline] of timelines) {
      const own = spokenIn(footage, timeline).map(({ startMs, endMs, text, passages }, at, all): Utterance => {
        const goesOn = startMs - (all[at - 1]?.endMs ?? -Infinity) <= LONGEST_PAUSE_MS;
        return { startMs, endMs, text, passages, goesOn, wording: readWording(text) };
      });
      this.byFootage.set(footage, own);
      for (const utterance of own) {
        if (!utterance.goesOn) script += " |";
        script += normalised(utterance.text).trimEnd();
        this.ends.push(script.length);
        post(this.heard, [...utterance.wording.terms, ...utterance.wording.denied], this.utterances.length);
        this.utterances.push(utterance);
      }
    }
    this.script = `${script} `;
  }

  /** Each time that these words are said, as the utterances that they run through. Twice in one utterance is once. */
  find(words: string): Utterance[][] {
    const wanted = normalised(words);
    const found: Utterance[][] = [];
    let at = wanted.trim() === "" ? -1 : this.script.indexOf(wanted);
    for (let known = ""; at >= 0; at = this.script.indexOf(wanted, at + wanted.length - 1)) {
      const first = firstWhere(this.ends, (end) => end > at);
      const last = firstWhere(this.ends, (end) => end >= at + wanted.length - 1);
      if (known !== `${first} ${last}`) found.push(this.utterances.slice(first, last + 1));
      known = `${first} ${last}`;
    }
    return found;
  }

  /** All that is said in this time. */
  during(footage: Footage, { startMs, endMs }: MsRange): string {
    const said = this.in(footage).filter((utterance) => utterance.startMs < endMs && utterance.endMs > startMs);
    return said.map(({ text }) => text).join(" ");
  }

  in(footage: Footage): Utterance[] {
    return this.byFootage.get(footage) ?? [];
  }
}
