import { inWords } from "../captions/labels.ts";
import { parseCaption } from "../captions/parse.ts";
import { readContent } from "../captions/reply/content.ts";
import type { Caption, CaptionChunk } from "../captions/types.ts";
import { readPhrases } from "../language/phrases.ts";
import { segmentsOf } from "./footage.ts";
import type { Query } from "./queries.ts";
import { entityNamer } from "./statements.ts";

const MOST_QUERIES = 100;
const MOST_CRITICAL_QUERIES = 30;
const SENTENCES_PER_CHUNK = 4;

export function evenSample<T>(items: T[], size: number): T[] {
  if (items.length <= size) return items;
  return Array.from({ length: size }, (_, at) => items[Math.floor((at * items.length) / size)] as T);
}

/** What someone might type to find each of a chunk's events. */
function eventTexts(caption: Caption): string[] {
  if (caption.form === "prose") {
    const distinct = new Set(readContent(caption.text).sentences.map(({ text }) => text));
    const sentences = evenSample([...distinct], SENTENCES_PER_CHUNK);
    return sentences.filter((sentence) => readPhrases(sentence).actions.some(({ actor }) => actor));
  }
  const entities = caption.entities.map((entity) => ({ ...entity, attributes: entity.attributes.slice(0, 1) }));
  const name = entityNamer(entities, false);
  return caption.events.map(({ actor, verb, target }) => name(`${actor ?? ""} ${verb} ${target}`));
}

function criticalTexts({ criticalEvents, entities }: Caption): string[] {
  return criticalEvents.map(({ type, description }) => entityNamer(entities, false)(description) || inWords(type));
}

/** A sample of GT's events, spread over the footage, with the critical ones first. */
export function queriesFromTruth(scenes: { name: string; gt: CaptionChunk[] }[]): Query[] {
  const chunks = scenes.flatMap(({ name, gt }) => gt.map((chunk) => ({ video: name, chunk })));
  const sample = (from: typeof chunks, texts: (caption: Caption) => string[], size: number): Query[] => {
    const queries = from.flatMap(({ video, chunk }) =>
      texts(parseCaption(chunk.text, chunk.window)).map((text): [string, Query] => {
        const id = `${video} ${text}`;
        return [id, { id, video, text, negative: false, acceptableIds: [], expected: segmentsOf([chunk]) }];
      }),
    );
    return evenSample([...new Map(queries).values()], size);
  };
  const critical = sample(chunks, criticalTexts, MOST_CRITICAL_QUERIES);
  return [...critical, ...sample(evenSample(chunks, MOST_QUERIES), eventTexts, MOST_QUERIES - critical.length)];
}
