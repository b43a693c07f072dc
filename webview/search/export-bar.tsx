import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { momentOfHit } from "../../src/search/export/hits.ts";
import { EXPORT_FORMATS, EXPORT_NAMES, type ExportFormat } from "../../src/search/export/types.ts";
import type { Hit } from "../../src/search/types.ts";
import { Button, Dropdown } from "../common/controls.tsx";
import { call } from "../common/host.ts";
import { Notice } from "../common/layout.tsx";

type Scope = "shown" | "full" | "all";

export function ExportBar({ hits, shown, title }: { hits: Hit[]; shown: Hit; title: string }): VNode {
  const [wanted, setWanted] = useState<Scope>("shown");
  const [outcome, setOutcome] = useState<{ kind: "info" | "error"; text: string }>();
  const full = hits.filter((hit) => hit.match === "full");
  const options: [Scope, string][] = [["shown", "This hit"]];
  if (full.length > 1) options.push(["full", `The ${full.length} full matches listed`]);
  if (hits.length > Math.max(1, full.length)) options.push(["all", `The ${hits.length} hits listed`]);
  const scope = options.some(([name]) => name === wanted) ? wanted : "shown";

  const save = async (format: ExportFormat): Promise<void> => {
    setOutcome(undefined);
    const moments = { shown: [shown], full, all: hits }[scope].map(momentOfHit);
    await call("exportMoments", { moments, format, title }).then(
      (path) => path && setOutcome({ kind: "info", text: `Saved ${path}` }),
      (error: Error) => setOutcome({ kind: "error", text: error.message }),
    );
  };
  return (
    <>
      <div class="toolbar">
        {options.length > 1 && (
          <Dropdown<Scope> label="What to export" value={scope} options={options} onChange={setWanted} />
        )}
        {EXPORT_FORMATS.map((format) => (
          <Button key={format} onClick={() => save(format)}>
            {EXPORT_NAMES[format]}
          </Button>
        ))}
      </div>
      {outcome && <Notice kind={outcome.kind}>{outcome.text}</Notice>}
    </>
  );
}
