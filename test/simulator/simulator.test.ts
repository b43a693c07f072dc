import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describeWithData, sharedData } from "../support/harness.ts";
import { ask, chunks, upload, useSimulators } from "./client.ts";

const FALL = { seconds: 60, incidents: [{ type: "fall" as const, start: 42, end: 44 }] };
const SELECTOR = { CHOOSE_FSELECT: "true", GST_DEBUG: "nvdsframeselector:4", GST_DEBUG_NO_COLOR: "1" };

describe("the simulator", () => {
  const start = useSimulators();
  const texts = async (...args: Parameters<typeof ask>) => (await chunks(...args)).map((chunk) => chunk.content);

  it("streams chunks out of order, in CRLF records of ASCII, then usage and [DONE]", async () => {
    const body = await (await ask(await start(), { stream: true, stream_options: { include_usage: true } })).text();
    assert.deepEqual([...body.matchAll(/"chunk_id": (\d)/g)].map((match) => match[1]).join(""), "210543");
    assert.match(body, /\\u2013/);
    assert.match(body, /"total_chunks_processed": 6.*\r\n\r\ndata: \[DONE\]\r\n\r\n$/);
  });

  it("describes only what falls on the selected frames", async () => {
    assert.match((await texts(await start(), {}, FALL))[4]!, /type: fall\n {2}- time: 42.0–44.0/);
    const selecting = await start(SELECTOR);
    assert.doesNotMatch((await texts(selecting, {}, FALL))[4]!, /fall/);
    const times = [...selecting.log().matchAll(/OUT .* PTS=0:00:(4\d\.\d)/g)].map((match) => match[1]);
    assert.deepEqual(times, ["41.6", "45.0", "48.3"]);
  });

  it("has noise that is fixed by video, settings and seed", async () => {
    const first = await texts(await start());
    assert.deepEqual(await texts(await start({ LOG_LEVEL: "DEBUG" })), first);
    assert.notDeepEqual(await texts(await start(), { seed: 2 }), first);
    const truth = await start({ VLM_MODEL_TO_USE: "openai-compat" });
    assert.deepEqual(await texts(truth, { seed: 2 }), await texts(truth));
  });

  it("answers a question as it is asked to, and about what it asks", async () => {
    const simulator = await start();
    const reply = async (prompt: string) => (await texts(simulator, { prompt }, FALL)).slice(3, 5);
    assert.deepEqual(await reply("Is anyone hurt? Answer yes or no."), ["No", "Yes"]);
    assert.deepEqual(await reply("Is there smoke? Answer yes or no."), ["No", "No"]);
    assert.match((await reply("Did anyone fall? Yes/no, and why."))[1]!, /^Answer: Yes\nReason: The \w+ falls/);
    assert.equal(JSON.parse((await reply("Did anyone fall? True or false, in JSON."))[1]!).alert, true);
    assert.match(
      (await reply("List the events in JSON."))[1]!,
      /"start": 42,\s+"end": 44,\s+"description": "The \w+ falls/,
    );
  });

  it("catches incidents only some of the time, or not in short chunks, when told to", async () => {
    const caught = async (env: Record<string, string>, chunk_duration: number) =>
      (await texts(await start(env), { prompt: "Yes or no?", chunk_duration }, { seconds: 8000 })).filter(
        (text) => text === "Yes",
      ).length;
    assert.equal(await caught({ SIM_FAULT: "short-chunks" }, 10), 100);
    assert.equal(await caught({ SIM_FAULT: "short-chunks" }, 5), 0);
    assert.ok(Math.abs((await caught({ SIM_INCIDENT_RECALL: "0.7" }, 10)) - 70) < 15);
  });

  it("lets a request field win over its variable", async () => {
    const simulator = await start({ VLM_DEFAULT_NUM_FRAMES_PER_SECOND_OR_FIXED_FRAMES_CHUNK: "4" });
    assert.equal((await chunks(simulator))[0]?.frame_count, 4);
    assert.equal((await chunks(simulator, { num_frames_per_second_or_fixed_frames_chunk: 9 }))[0]?.frame_count, 9);
  });

  it("logs selector lines only under GST_DEBUG, and none in an image without the selector", async () => {
    assert.equal((await start(SELECTOR)).log().match(/EOS OF-only/g)?.length, 6);
    assert.doesNotMatch((await start({ CHOOSE_FSELECT: "true" })).log(), /EOS OF-only/);
    assert.doesNotMatch((await start({ ...SELECTOR, SIM_FAULT: "no-selector" })).log(), /configured|EOS/);
  });

  it("validates strictly", async () => {
    const simulator = await start();
    const refusal = async (fields: object) => {
      const response = await ask(simulator, fields);
      return `${response.status} ${(await response.json()).message}`;
    };
    assert.equal(await refusal({ verify_ssl: true }), "422 ('body', 'verify_ssl'): Extra inputs are not permitted");
    assert.equal(await refusal({ model: "other" }), "400 No such model 'other'");
    for (const fields of [{ seed: 0 }, { chunk_duration: 2.5 }, { temperature: 1.5 }, { max_tokens: null }]) {
      assert.match(await refusal(fields), new RegExp(`^422 .*${Object.keys(fields)[0]}`));
    }
    assert.match(await refusal({ enable_audio: true }), /^400/);
    assert.match(
      await refusal({
        num_frames_per_second_or_fixed_frames_chunk: 300,
        vlm_input_width: 1920,
        vlm_input_height: 1080,
      }),
      /^400 Input exceeds/,
    );
    assert.equal((await upload(simulator, "not a video")).status, 400);
  });

  it("cuts a caption off at max_tokens, and transcribes when asked", async () => {
    const simulator = await start({ VLM_MODEL_SUPPORTS_AUDIO: "true" });
    const answers = await chunks(simulator, { max_tokens: 40, enable_audio: true }, { seconds: 300 });
    assert.ok(answers.every((chunk) => chunk.output_tokens === 40));
    assert.ok(answers.some((chunk) => chunk.audio_transcript));
  });

  it("ends a failed stream with a bare record and [DONE]", async () => {
    const simulator = await start({ SIM_FAULT: "decode-error:2" });
    const records = (await (await ask(simulator, { stream: true })).text()).trim().split("\r\n\r\n");
    assert.deepEqual(
      records.map((record) => record.includes("chunk_responses")),
      [true, true, false, false],
    );
    assert.equal(records[3], "data: [DONE]");
    assert.match(simulator.log(), /ERROR.* Decode error/);
  });

  it("closes the socket when its backend dies, and then gives 503", async () => {
    const simulator = await start({ SIM_FAULT: "backend-dies:1" });
    await assert.rejects((await ask(simulator, { stream: true })).text());
    assert.equal((await fetch(`${simulator.url}/v1/health/ready`)).status, 503);
  });

  it("exits when its start fails", async () => {
    const simulator = await start({ SIM_FAULT: "out-of-memory" });
    assert.equal(simulator.exitCode(), 1);
    await assert.rejects(fetch(`${simulator.url}/v1/health/ready`));
  });

  describeWithData("given a real video", () => {
    it("makes up a repeatable timeline of its length", async () => {
      const video = readFileSync(sharedData("videos/bottle-detection.mp4"));
      const answers = await chunks(await start(), {}, video);
      assert.equal(Math.round(Number(answers.at(-1)?.end_time)), 40);
      assert.deepEqual(await chunks(await start(), {}, video), answers);
    });
  });
});
