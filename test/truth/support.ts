import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/harness.ts";
import { type MockOptions, type MockRequest, type ModelMock, startModelMock } from "../support/model-mock.ts";
import { numberedVideo } from "../video/numbered-video.ts";

/** A folder whose `videos` holds a real video of so many seconds for each scene. */
export async function folderWithFootage(scenes: Record<string, number>, rate = 2) {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, "videos"));
  for (const [name, seconds] of Object.entries(scenes)) {
    copyFileSync(await numberedVideo({ rate: `${rate}`, frames: seconds * rate }), join(cwd, `videos/${name}.mp4`));
  }
  return cwd;
}

export const startOf = ({ user }: MockRequest) => Number(/clip from ([\d.]+) s/.exec(user)![1]);

export const captionFor = (request: MockRequest) => `A worker lifts box number ${startOf(request)}.`;

export const refusal = (status: number, message: string) => ({ status, body: JSON.stringify({ error: { message } }) });

export function partsOf({ body }: MockRequest) {
  return (body.messages as { content: { type: string; text?: string; image_url?: { url: string } }[] }[]).at(-1)!
    .content;
}

/** Starts vision models that are closed after each test of the calling suite. */
export function useVisionMocks() {
  const mocks: ModelMock[] = [];
  afterEach(() => Promise.all(mocks.splice(0).map((mock) => mock.close())));
  return async (options: MockOptions = {}) => {
    const mock = await startModelMock({ reply: captionFor, models: [{ id: "seer" }], ...options });
    mocks.push(mock);
    return { ...mock, args: ["--gt-endpoint", `${mock.url}/v1`] };
  };
}
