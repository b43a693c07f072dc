import type { VNode } from "preact";
import { criticalEventLabel } from "../../../src/captions/labels.ts";
import { formatSpan } from "../../../src/captions/times.ts";
import type { ArmName } from "../../../src/captions/types.ts";
import { describeProblem, ONE_ARM_TITLE } from "../../../src/report/sentences.ts";
import type { CriticalFinding } from "../../../src/report/types.ts";
import { Link } from "../../common/controls.tsx";
import { call, inEditor } from "../../common/host.ts";
import { Section } from "../../common/layout.tsx";
import type { Outline } from "../messages.ts";
import { Bullets, PlaceLink, Shortened } from "../parts.tsx";

type Props = { outline: Outline };

interface FindingsProps {
  title: string;
  findings: CriticalFinding[];
  /** What a finding of each arm is called, the one that counts against HYP first. */
  kinds: [[ArmName, string], [ArmName, string]];
  open?: boolean;
}

function Findings({ title, findings, kinds, open }: FindingsProps): VNode | null {
  if (findings.length === 0) return null;
  const groups = kinds.map(([arm, kind], rank) =>
    findings.filter((finding) => finding.arm === arm).map((finding) => ({ ...finding, kind, against: rank === 0 })),
  );
  const hint = groups.flatMap((group) => (group[0] ? `${group[0].kind} ${group.length}` : [])).join(", ");
  return (
    <Section title={title} hint={hint} open={open}>
      <Shortened items={groups.flat()} first={3}>
        {(shown) => (
          <ul class="findings">
            {shown.map(({ scene, chunk, repeat, time, kind, against, ...event }, index) => (
              <li key={index}>
                <span class={against ? "bad" : "muted"}>{kind}</span>
                <span>{criticalEventLabel(event)}</span>
                <PlaceLink place={{ scene, chunk, repeat }}>
                  {scene}, {time ? formatSpan(time) : `chunk ${chunk}`}
                  {repeat > 1 && `, repeat ${repeat}`}
                </PlaceLink>
              </li>
            ))}
          </ul>
        )}
      </Shortened>
    </Section>
  );
}

export function CriticalEvents({ outline }: Props): VNode {
  const kinds: FindingsProps["kinds"] = [
    ["ref", "New missed"],
    ["hyp", "Old missed"],
  ];
  return <Findings title={ONE_ARM_TITLE} findings={outline.oneArmCriticalEvents} kinds={kinds} open />;
}

export function FalseAlarms({ outline }: Props): VNode {
  const kinds: FindingsProps["kinds"] = [
    ["hyp", "New raised"],
    ["ref", "Old raised"],
  ];
  return <Findings title="False alarms" findings={outline.falseAlarms} kinds={kinds} />;
}

export function BlockingChunks({ outline }: Props): VNode | null {
  const waiting = outline.blockingChunks.filter(({ accepted }) => !accepted);
  if (waiting.length === 0 || outline.verdict === "worse") return null;
  return (
    <Section title="Chunks that block a pass" hint={String(waiting.length)} open>
      <Shortened items={waiting} first={5}>
        {(shown) => (
          <ul class="findings">
            {shown.map(({ scene, chunk, cause }, index) => (
              <li key={index}>
                <PlaceLink place={{ scene, chunk }}>
                  {scene}, chunk {chunk}
                </PlaceLink>
                <span>{cause}</span>
                <span>
                  {inEditor && (
                    <Link onClick={() => call("acceptChunk", { scene, id: chunk, repeat: 1 })}>Accept…</Link>
                  )}
                </span>
              </li>
            ))}
          </ul>
        )}
      </Shortened>
    </Section>
  );
}

export function Problems({ outline: { problems } }: Props): VNode | null {
  if (problems.length === 0) return null;
  return (
    <Section title="Problems" hint={String(problems.length)} open>
      <Bullets items={problems.map(describeProblem)} first={3} />
    </Section>
  );
}
