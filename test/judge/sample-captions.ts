import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/harness.ts";
import { judgeReply } from "../support/judge-reply.ts";
import type { MockReply, MockRequest } from "../support/model-mock.ts";

const THINGS = ["forklift", "pallet", "ladder", "carton", "trolley"];

/** A structured caption of the first `count` things, each with one event. */
export function caption(count: number, start = 0) {
  const things = THINGS.slice(0, count);
  return [
    "## ENTITIES",
    ...things.map(
      (thing, at) => `- id: E${at + 1}\n- category: object\n- subtype: ${thing}\n- attributes: ${thing}-grey`,
    ),
    "## TIMELINE",
    ...things.map((thing, at) => `- [${start + at}.0–${start + at + 1}.0 s] E${at + 1} approach ${thing} bay`),
    "## CRITICAL_EVENTS\nnone",
  ].join("\n");
}

/** Three caption files in which REF and HYP miss different things, as arguments of `compare`. */
export function compareArgs(chunks: number, hypThings = (id: number) => 2 + (id % 4)) {
  const folder = scratchFolder();
  const counts = { gt: () => 5, ref: (id: number) => 3 + (id % 3), hyp: hypThings };
  return Object.entries(counts).flatMap(([name, count]) => {
    const chunk = (id: number) =>
      `chunk_id=${id} start=${id * 10} end=${id * 10 + 10}\n${caption(count(id), id * 10)}\n`;
    writeFileSync(join(folder, name), Array.from({ length: chunks }, (_, id) => chunk(id)).join(""));
    return [`--${name}`, join(folder, name)];
  });
}

const FAULTS: ((good: string) => MockReply)[] = [
  () => ({ status: 429, headers: { "retry-after": "0" } }),
  () => ({ status: 500 }),
  () => "Both captions look fine to me.",
  (good) => `Here it is:\n\`\`\`json\n${good}\n\`\`\``,
  (good) => good.slice(0, -20),
  (good) => good.replace(/"score":[\d.]+/, '"score":4'),
];

/** Three replies in ten have one of the faults above. */
export function flakyReply({ user }: MockRequest, index: number) {
  const good = judgeReply(user);
  return [0, 3, 7].includes(index % 10) ? FAULTS[Math.floor(index / 3) % FAULTS.length]!(good) : good;
}
