import * as z from "zod";
import { seededRandom } from "./random.ts";

const KEYWORD = "chart-facts\0";
const LEGIBLE_PIXELS = 6;

/** `size` is the height of the type that the answer is read from. */
const chartFacts = z.array(z.object({ asked: z.string(), answer: z.string(), misread: z.string(), size: z.number() }));

function factsIn(png: Buffer): z.infer<typeof chartFacts> {
  const start = png.indexOf(`tEXt${KEYWORD}`);
  if (start < 4) return [];
  const text = png.toString("latin1", start + 4 + KEYWORD.length, start + 4 + png.readUInt32BE(start - 4));
  return chartFacts.parse(JSON.parse(text));
}

/** Answers from the facts that a demo chart carries, and misreads type that is too small at this frame size. */
export function readChart(
  image: Buffer,
  question: string,
  sight: { width: number; height: number; pruningRate: number },
): string {
  const fact = factsIn(image).find(({ asked }) => question.includes(asked));
  if (!fact) return "I cannot read this chart.";
  const shrink = Math.min(1, sight.width / image.readUInt32BE(16), sight.height / image.readUInt32BE(20));
  const luck = seededRandom(fact, image.length, sight).between(0.8, 1.2);
  const legible = fact.size * shrink * Math.sqrt(1 - sight.pruningRate) * luck >= LEGIBLE_PIXELS;
  return `Answer: ${legible ? fact.answer : fact.misread}`;
}
