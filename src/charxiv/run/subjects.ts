import { ARMS, type ArmName } from "../../captions/types.ts";
import type { ChangeSummary } from "../../change/types.ts";
import { allOrNone, type JobContext } from "../../core/job.ts";
import { findEndpoint } from "../../models/endpoint.ts";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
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
  /** The members of a pool, for the plan. Both arms of a question are then asked on one of them. */
  members?: string[];
  /** Gives each of these arms its server, for as long as `ask` goes on. So many `questions` are left for each. */
  withServers(arms: ArmName[], ask: Ask, job: JobContext, questions: number): Promise<void>;
}

/** One of so many equal parts of the questions. */
export interface Share {
  index: number;
  count: number;
}

type Ask = (arm: ArmName, server: ChartServer, job: JobContext, share?: Share) => Promise<void>;

const PLAIN = { change: null, unsafe: [], obstacles: [], notes: [] };

export function singleModel({ model, apiUrl, apiKey, evalBatchSize }: Spec): Subjects {
  if (!model)
    throw new UserError(
      "No model is named.",
      `Add ${nameOption("model")}, with an id that the server lists at /v1/models.`,
    );
  if (!apiUrl)
    throw new UserError("No server is named.", `Add ${nameOption("apiUrl")}, such as http://localhost:8000/v1.`);
  const ownKey = { value: apiKey ?? process.env[KEY_VARIABLE], source: `${nameOption("apiKey")} or ${KEY_VARIABLE}` };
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
    withServers: (_arms, ask, job) => ask("ref", server, job),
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
    async withServers(arms, ask, job) {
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
      const turns = arms.map((arm) => async (linked: JobContext) => ask(arm, await start(arm), linked));
      await allOrNone(job, turns).finally(() => Promise.all(ARMS.map((arm) => simulators[arm].stop())));
    },
  };
}
