import type { AnswerMeasures } from "../score/answers.ts";
import { capitalised, counted, formatInterval, signed } from "../score/wording.ts";
import { leadOf } from "./lead.ts";
import { describeTimeSaved } from "./savings-wording.ts";
import type { Report } from "./types.ts";

function describeFalseAlarms({ falseAlarms, falseAlarmsAnHour: hourly }: AnswerMeasures): string {
  return hourly === null ? counted(falseAlarms, "false alarm") : `${counted(hourly, "false alarm")} an hour`;
}

export function headline({
  verdict,
  total,
  savings,
  judge,
  simulated,
}: Pick<Report, "verdict" | "total" | "savings" | "judge" | "simulated">): string {
  if (total.answers) {
    const { incidents, ref, hyp } = total.answers;
    const caught = `HYP caught ${hyp.caught} of ${counted(incidents, "incident")} (REF ${ref.caught})`;
    const alarms = `${describeFalseAlarms(hyp)} (REF ${Number((ref.falseAlarmsAnHour ?? ref.falseAlarms).toFixed(1))})`;
    return `${capitalised(verdict)}: ${caught}, ${alarms}, ${describeTimeSaved(savings)}${simulated ? ", on answers from the simulator" : ""}.`;
  }
  const lead = leadOf(total);
  const interval = lead.interval ? ` (95% interval ${formatInterval(lead.interval)})` : "";
  const delta = lead.delta === null ? "no scores" : `${lead.figure} ${signed(lead.delta, 3)}${interval}`;
  const judged = judge.name === "offline" ? "the offline judge" : judge.name;
  const source = simulated ? ", on captions from the simulator" : "";
  return `${capitalised(verdict)}: ${delta}, ${describeTimeSaved(savings)}, judged by ${judged}${source}.`;
}

export function headlineWithoutCaptures(verdict: Report["verdict"]): string {
  return verdict === "unchanged"
    ? "Nothing to review: no changed line was found to reach RT-VLM."
    : "Inconclusive: the change may affect RT-VLM, and none of it could be tested.";
}
