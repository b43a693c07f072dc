import "./review.css";
import "./scene/scene.css";
import "./scene/alerts.css";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useCall, useSavedState } from "../common/hooks.ts";
import { Pending } from "../common/layout.tsx";
import type { Place, ReviewTarget } from "./messages.ts";
import { Navigation } from "./parts.tsx";
import { ReportPage } from "./report/report-page.tsx";
import { ScenePage } from "./scene/scene-page.tsx";

export function ReviewView({ target }: { target: ReviewTarget }): VNode {
  const overview = useCall("overview", {});
  const [{ place }, save] = useSavedState<{ place?: Place }>("place", { place: target.place });
  const outline = overview.value?.outline;
  const scene = outline?.scenes.find(({ name }) => name === place?.scene);

  // The report stays drawn behind a scene, so that going back finds the same scroll position and focus.
  const origin = useRef<{ focus: Element | null; top: number } | null>(null);
  const go = (next?: Place): void => {
    if (!scene) origin.current = { focus: document.activeElement, top: scrollY };
    save({ place: next });
  };
  useLayoutEffect(() => {
    scrollTo(0, scene ? 0 : (origin.current?.top ?? 0));
    if (!scene) (origin.current?.focus as HTMLElement | null)?.focus({ preventScroll: true });
  }, [scene?.name]);

  const report = useMemo(() => overview.value && <ReportPage overview={overview.value} />, [overview.value]);
  if (!report) {
    return (
      <main>
        <Pending of={overview} />
      </main>
    );
  }
  return (
    <Navigation.Provider value={go}>
      <main>
        <div class="report" hidden={Boolean(scene)}>
          {report}
        </div>
        {outline && scene && place && <ScenePage key={scene.name} outline={outline} scene={scene} place={place} />}
      </main>
    </Navigation.Provider>
  );
}
