import type { ArmName } from "../../captions/types.ts";
import type { Target } from "../../capture/target.ts";
import type { Simulator } from "../../simulator/simulator.ts";
import { isDemoRepository } from "./repository.ts";

/** Long enough for a difference in time to show through the noise, and short enough not to wait for. */
const DEMO_CHUNK_MS = "15";

/** Runs each server as a simulator in this process, with `ownEnv` as the container's own environment. */
export function simulatorTarget(
  ownEnv: (role: ArmName) => Record<string, string>,
  onStart?: (simulator: Simulator, role: ArmName, env: Record<string, string>) => void,
): Target {
  let running: Simulator | null = null;
  let unread = "";
  return {
    async start({ role, env: given }) {
      const { startSimulator } = await import("../../simulator/simulator.ts");
      const env = Object.fromEntries(
        Object.entries({ ...ownEnv(role), ...given }).flatMap(([name, value]) =>
          value === null ? [] : [[name, value]],
        ),
      );
      const onLog = (text: string): void => {
        unread += text;
      };
      unread = "";
      const simulator = await startSimulator(env, { onLog });
      running = simulator;
      onStart?.(simulator, role, env);
      return {
        url: async () => simulator.url,
        ending: async () => (simulator.exitCode() === null ? null : `exited with code ${simulator.exitCode()}`),
        environment: async () => env,
      };
    },
    async log() {
      const news = unread;
      unread = "";
      return news;
    },
    async stop() {
      await running?.stop();
      running = null;
    },
  };
}

/** Stands in for the ground truth's model, which makes no mistakes. */
export async function startTruthSimulator(model = "simulator"): Promise<Simulator> {
  const { startSimulator } = await import("../../simulator/simulator.ts");
  const env = { VLM_MODEL_TO_USE: "openai-compat", VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME: model };
  const simulator = await startSimulator(env);
  await simulator.ready;
  return simulator;
}

/** The simulator for a repository that `demo` made; null for any other. */
export function demoTarget(repository: string | null): Target | null {
  return isDemoRepository(repository) ? simulatorTarget(() => ({ SIM_CHUNK_MS: DEMO_CHUNK_MS })) : null;
}
