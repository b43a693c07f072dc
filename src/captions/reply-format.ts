import { createParser } from "eventsource-parser";
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { parseJson, validate } from "../platform/files.ts";
import type { CaptionChunk } from "./types.ts";

const time = z.union([z.string(), z.number()]).nullish();

/** One chunk of an RT-VLM reply, as far as a caption file needs it. */
const chunkResponse = z.object({
  chunk_id: z.int().nonnegative().nullish(),
  start_time: time,
  end_time: time,
  content: z.string().nullable(),
  frame_count: z.int().nullish(),
  audio_transcript: z.string().nullish(),
});
type ChunkResponse = z.infer<typeof chunkResponse>;

const reply = z.object({
  chunk_responses: z.array(chunkResponse).nullish(),
  choices: z.array(z.object({ message: z.object({ content: z.string().nullable() }) })).nullish(),
});

function streamRecords(text: string, source: string): unknown[] {
  const records: unknown[] = [];
  const parser = createParser({
    onEvent: ({ data }) => {
      // Saved streams often lose the blank line between records, which joins their data.
      for (const line of data.split("\n")) if (line.trim() !== "[DONE]") records.push(parseJson(line, source));
    },
  });
  parser.feed(`${text}\n\n`);
  return records;
}

function jsonRecords(text: string, source: string): unknown[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const onePerLine = lines.length > 1 && lines.every((line) => line.startsWith("{"));
  return onePerLine ? lines.map((line) => parseJson(line, source)) : [parseJson(text, source)].flat();
}

/** Seconds into the video or, on a live stream, an ISO time. */
function readTime(value: string | number | null | undefined): { seconds: number; calendar: boolean } | null {
  if (value === null || value === undefined || value === "") return null;
  const calendar = Number.isNaN(Number(value));
  const seconds = calendar ? Date.parse(String(value)) / 1000 : Number(value);
  return Number.isNaN(seconds) ? null : { seconds, calendar };
}

function toChunks(responses: ChunkResponse[]): CaptionChunk[] {
  const starts = responses.map((response) => readTime(response.start_time));
  const origin = starts.reduce((first, start) => (start?.calendar ? Math.min(first, start.seconds) : first), Infinity);
  const offset = (seconds: number): number =>
    Number.isFinite(origin) ? Math.round((seconds - origin) * 1000) / 1000 : seconds;
  return responses.map((response, index) => {
    const [start, end] = [starts[index], readTime(response.end_time)];
    return {
      id: response.chunk_id ?? index,
      window: start && end ? { start: offset(start.seconds), end: offset(end.seconds) } : null,
      text: response.content?.trim() ?? "",
      ...(typeof response.frame_count === "number" && { frameCount: response.frame_count }),
      ...(response.audio_transcript && { transcript: response.audio_transcript }),
    };
  });
}

/** Saved replies of RT-VLM: a stream of server-sent events, one JSON reply, or a list of them. */
export function readReplyFormat(text: string, source: string): CaptionChunk[] {
  const records = /^\s*[[{]/.test(text) ? jsonRecords(text, source) : streamRecords(text, source);
  const responses = validate(z.array(reply), records, source).flatMap(
    ({ chunk_responses, choices }) =>
      chunk_responses ?? choices?.slice(0, 1).map(({ message }) => ({ content: message.content })) ?? [],
  );
  if (responses.length === 0) {
    throw new UserError(`${source} holds no chunk_responses.`, "Save a reply of a request that succeeded.");
  }
  return toChunks(responses);
}
