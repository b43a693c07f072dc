import { describeSource } from "../../change/variables.ts";
import type { Plan } from "../../core/job.ts";
import { perform } from "../../core/lifecycle.ts";
import { type ExplainResult, prepareExplanation } from "../../explain/job.ts";
import { explanationLines } from "../../report/sentences.ts";
import { type Action, resultOrPlan } from "../outcome.ts";

function nextStep({ settings }: ExplainResult): string[] {
  const guilty = settings.filter(({ finding }) => finding === "guilty");
  const places = guilty.flatMap(({ name, sources }) => (sources.length > 0 ? sources.map(describeSource) : name));
  if (guilty.length === 0) return [];
  return [
    `Next: revert ${places.join(", ")}${guilty.length < settings.length ? ", and review what is left" : ""}. Or try milder values with "caption-review tune".`,
  ];
}

export const explain: Action<ExplainResult | Plan> = async (spec, job) =>
  resultOrPlan(await perform(prepareExplanation, spec, job), (result) => {
    const [{ headline }, lines] = [result, explanationLines(result)];
    return {
      value: result,
      text: () => [headline, ...lines.map((line) => `- ${line}`), ...nextStep(result)].join("\n"),
    };
  });
