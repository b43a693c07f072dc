import type { ArmName } from "../../captions/types.ts";
import type { Target } from "../../capture/target.ts";
import type { Simulator } from "../../simulator/simulator.ts";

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
