import { type Simulator, startSimulator } from "../../src/simulator/simulator.ts";
import type { Recipe } from "../../src/simulator/timeline.ts";
import { scriptedVideo } from "../../src/simulator/video.ts";

/** Starts simulators that are stopped after each test of the calling suite. */
export function useSimulators() {
  const running: Simulator[] = [];
  afterEach(() => Promise.all(running.splice(0).map((simulator) => simulator.stop())));
  return async (env: Record<string, string> = {}) => {
    const simulator = await startSimulator(env);
    running.push(simulator);
    await simulator.ready;
    return simulator;
  };
}

export function upload(simulator: Simulator, content: string | Buffer, name = "clip.mp4") {
  const body = new FormData();
  body.set("purpose", "vision");
  body.set("media_type", "video");
  body.set("file", new Blob([content]), name);
  return fetch(`${simulator.url}/v1/files`, { method: "POST", body });
}

export async function ask(simulator: Simulator, fields = {}, video: Recipe | Buffer = { seconds: 60 }) {
  const { id } = await (await upload(simulator, Buffer.isBuffer(video) ? video : scriptedVideo(video))).json();
  const models = await (await fetch(`${simulator.url}/v1/models`)).json();
  const request = { id, model: models.data[0].id, prompt: "List the ENTITIES.", chunk_duration: 10, ...fields };
  return fetch(`${simulator.url}/v1/generate_captions`, { method: "POST", body: JSON.stringify(request) });
}

export async function chunks(...args: Parameters<typeof ask>) {
  const reply = await (await ask(...args)).json();
  return reply.chunk_responses as {
    content: string;
    frame_count: number;
    end_time: string;
    output_tokens: number;
    audio_transcript?: string;
  }[];
}
