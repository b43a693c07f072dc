import type { VNode } from "preact";
import { type Hit, sceneLabel } from "../../src/search/types.ts";
import { useCall } from "../common/hooks.ts";
import { mainEvidence, shortRange } from "./wording.ts";

function KeyFrame({ video, keyMs }: { video: string; keyMs: number }): VNode {
  const stills = useCall("stills", { video, times: [keyMs / 1000] });
  const still = stills.loading ? undefined : stills.value?.[0];
  return <span class="key-frame">{still && <img src={still.url} alt="" />}</span>;
}

export function HitList(props: { hits: Hit[]; shown: Hit | undefined; onChoose(hit: Hit): void }): VNode {
  return (
    <ol class="hit-list">
      {props.hits.map((hit, rank) => (
        <li key={rank}>
          <button type="button" aria-current={hit === props.shown} onClick={() => props.onChoose(hit)}>
            {hit.video && <KeyFrame video={hit.video} keyMs={hit.keyMs} />}
            <span>
              <span>
                <b>{sceneLabel(hit)}</b> {shortRange(hit)}{" "}
                {hit.missing.length > 0 && <span class="near-match">missing: {hit.missing.join(", ")}</span>}
              </span>
              <span class="hit-text">{mainEvidence(hit)}</span>
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}
