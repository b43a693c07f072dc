import { INCIDENT_KINDS, term } from "../captions/items.ts";
import { everyCallFailed } from "../models/queue.ts";
import type { Model } from "../models/types.ts";
import { contentKey } from "../platform/hash.ts";
import type { Judge, Judgement, JudgeOutcome, JudgeTask } from "./judgement.ts";
import { readIncidents, readJudgements } from "./reply.ts";
import { replySchemaFor } from "./reply-schema.ts";
import { INCIDENTS_RUBRIC, RUBRIC } from "./rubric.ts";
import { givesTimes, SHOWN_ITEMS, type ShownCaption, showCaption } from "./shown-caption.ts";

const REQUEST_CHARACTERS = 200_000;
/** Raising this asks again for every stored judgement, so do it only when those can no longer be trusted. */
const FORMAT_VERSION = 1;

/** The Thue-Morse sequence: half of all chunks, and also half of every second or tenth one. */
function isFlipped({ chunkId, repeat }: JudgeTask): boolean {
  return (chunkId.toString(2).replaceAll("0", "").length + repeat) % 2 === 0;
}

/** Decided by content and chunk alone, so swapping the arms asks the same question. */
function refGoesFirst(task: JudgeTask, ref: string, hyp: string): boolean {
  const refSortsFirst = ref.length === hyp.length ? ref < hyp : ref.length < hyp.length;
  return refSortsFirst !== isFlipped(task);
}

function isOverlong({ items }: ShownCaption): boolean {
  return items !== null && Math.max(items.entities.length, items.events.length) > SHOWN_ITEMS;
}

async function judgeTask(model: Pick<Model, "ask">, task: JudgeTask, signal: AbortSignal): Promise<JudgeOutcome> {
  const truth = showCaption(task.gt, task.window);
  if (isOverlong(truth)) return { failure: `The ground truth lists more than ${SHOWN_ITEMS} entities or events.` };
  const withTimes = givesTimes(task.gt, task.window);
  const ref = showCaption(task.ref, task.window, withTimes);
  const hyp = showCaption(task.hyp, task.window, withTimes);
  const [refKey, hypKey] = [JSON.stringify(ref), JSON.stringify(hyp)];
  const refFirst = refGoesFirst(task, refKey, hypKey);
  const candidates = refKey === hypKey ? [ref] : refFirst ? [ref, hyp] : [hyp, ref];

  const hasProse = [truth, ...candidates].some(({ items }) => items === null);
  const kinds = hasProse ? [...new Set([...INCIDENT_KINDS, ...(task.incidentKinds ?? []).map(term)])] : undefined;

  // JSON keeps every caption inside its own string, whatever it contains.
  const user = JSON.stringify({
    context: task.context || undefined,
    window: task.window ? [task.window.start, task.window.end] : undefined,
    incident_kinds: kinds,
    truth: truth.shown,
    A: candidates[0]?.shown,
    B: candidates[1]?.shown,
  });
  if (user.length > REQUEST_CHARACTERS) {
    return { failure: `The three captions pass the judge's limit of ${REQUEST_CHARACTERS} characters.` };
  }
  const parse = (reply: string): Judgement => {
    const [first, second = first] = readJudgements(reply, truth, candidates, task.window);
    if (!first || !second) throw new Error("A is missing");
    const incidents = kinds ? readIncidents(reply, kinds, [truth, ...candidates]) : [];
    const arms = refFirst ? { ref: first, hyp: second } : { ref: second, hyp: first };
    return incidents.length > 0 ? { ...arms, incidents } : arms;
  };
  const schema = replySchemaFor(truth, candidates, kinds);
  const system = hasProse ? `${RUBRIC} ${INCIDENTS_RUBRIC}` : RUBRIC;
  const answer = await model.ask({ system, user, schema, parse, repeat: task.repeat }, signal);
  if (!("value" in answer)) return answer;
  if (!task.acrossForms) return { judgement: answer.value };
  const { acrossForms } = await import("./across-forms.ts");
  return { judgement: acrossForms(answer.value, task) };
}

/** When the last open question fails and none was ever answered, the fault lies with the model, not with a chunk. */
function failingAsAWhole(model: Model): Pick<Model, "ask"> {
  let [open, answered] = [0, false];
  return {
    async ask(question, signal) {
      open++;
      const answer = await model.ask(question, signal).finally(() => open--);
      answered ||= "value" in answer;
      if ("failure" in answer && open === 0 && !answered) throw everyCallFailed(answer.failure);
      return answer;
    },
  };
}

export function createModelJudge(model: Model): Judge {
  const watched = failingAsAWhole(model);
  return {
    name: model.name,
    version: contentKey(FORMAT_VERSION, RUBRIC, model.id),
    judge: (task, signal) => judgeTask(watched, task, signal),
    usage: () => model.usage(),
  };
}
