import { ARMS, type ArmName } from "../../captions/types.ts";
import type { ChangeSummary } from "../../change/types.ts";
import { findEndpoint } from "../../models/endpoint.ts";
import { UserError } from "../../platform/errors.ts";
import type { JobContext } from "../../review/progress.ts";
import type { ChartServer } from "./ask.ts";

const KEY_VARIABLE = "CAPTION_REVIEW_MODEL_KEY";
const STEADY = { temperature: 0, top_p: 1, seed: 1, max_tokens: 4096 };
const API_WORKERS = 32;
/** About half the usual pixels, as a change that saves tokens might set. */
const DEMO_CHANGE = { VLM_INPUT_WIDTH: "448", VLM_INPUT_HEIGHT: "224" };

/** Who answers: one model, or the two arms of a change. */
export interface Subjects {
  /** In the order in which they are asked. */
  arms: readonly ArmName[];
  /** All that could change an answer. It is stored only as a hash. */
  identity: unknown;
  description: string;
  change: ChangeSummary | null;
  /** Each reason why asking them needs explicit consent. */
  unsafe: string[];
  obstacles: string[];
  notes: string[];
  /** Both arms' servers can run at once. */
  sideBySide: boolean;
  withServers(
    work: (start: (arm: ArmName) => Promise<ChartServer>) => Promise<void>,
    job: JobContext,
    allowUnsafe: boolean,
  ): Promise<void>;
}

export interface ModelOptions {
  model?: string;
  apiUrl?: string;
  apiKey?: string;
  evalBatchSize?: number;
}

const PLAIN = { change: null, unsafe: [], obstacles: [], notes: [], sideBySide: true };

export function singleModel({ model, apiUrl, apiKey, evalBatchSize }: ModelOptions): Subjects {
  if (!model) throw new UserError("No model is named.", "Add --model, with an id that the server lists at /v1/models.");
  if (!apiUrl) throw new UserError("No server is named.", "Add --api-url, such as http://localhost:8000/v1.");
  const ownKey = { value: apiKey ?? process.env[KEY_VARIABLE], source: `--api-key or ${KEY_VARIABLE}` };
  const endpoint = findEndpoint("openai", apiUrl, ownKey);
  const server = {
    endpoint,
    model,
    fields: {},
    preferred: STEADY,
    workers: evalBatchSize ?? API_WORKERS,
    simulated: false,
  };
  return {
    ...PLAIN,
    arms: ["ref"],
    description: `${model} at ${new URL(endpoint.url).host}`,
    identity: [endpoint.url, model],
    withServers: (work) => work(async () => server),
  };
}

/** Two simulators, of which HYP sees smaller frames. */
export function demoPair(): Subjects {
  return {
    ...PLAIN,
    arms: ARMS,
    description: "two simulators on this machine",
    identity: DEMO_CHANGE,
    notes: [`HYP lowers the frame size to ${DEMO_CHANGE.VLM_INPUT_WIDTH} by ${DEMO_CHANGE.VLM_INPUT_HEIGHT}.`],
    async withServers(work, job) {
      const { startSimulator } = await import("../../simulator/simulator.ts");
      const { RtvlmClient } = await import("../../capture/client.ts");
      const simulators = { ref: await startSimulator(), hyp: await startSimulator(DEMO_CHANGE) };
      const start = async (arm: ArmName): Promise<ChartServer> => {
        const { url, ready } = simulators[arm];
        await ready;
        const { id } = await new RtvlmClient(url).model(job.signal);
        return {
          endpoint: { url, apiKey: null, keySource: "the URL" },
          model: id,
          fields: {},
          preferred: STEADY,
          workers: API_WORKERS,
          simulated: true,
        };
      };
      await work(start).finally(() => Promise.all(ARMS.map((arm) => simulators[arm].stop())));
    },
  };
}
