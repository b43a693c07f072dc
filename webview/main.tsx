import "./common/theme.css";
import "./common/base.css";
import { render, type VNode } from "preact";
import { ChartView } from "./charxiv/chart-view.tsx";
import { listeners, savedState, saveState } from "./common/host.ts";
import type { Target } from "./protocol.ts";
import { serveEmbeddedRun } from "./review/embedded.ts";
import { ReviewView } from "./review/review-view.tsx";
import { SearchView } from "./search/search-view.tsx";
import { TuneView } from "./tune/tune-view.tsx";

function View({ target }: { target: Target }): VNode {
  switch (target.view) {
    case "report":
      return <ReviewView target={target} />;
    case "search":
      return <SearchView target={target} />;
    case "charts":
      return <ChartView target={target} />;
    case "tune":
      return <TuneView />;
  }
}

function followSystemColours(): void {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = (): void => {
    document.body.className = `standalone ${dark.matches ? "vscode-dark" : "vscode-light"}`;
  };
  dark.addEventListener("change", apply);
  apply();
}

function start(root: HTMLElement): void {
  let shown = 0;
  const show = (target: Target, values: Record<string, unknown>): void => {
    saveState({ target, values });
    render(<View key={++shown} target={target} />, root);
  };
  const embedded = document.getElementById("embedded-run");
  if (embedded) {
    followSystemColours();
    show(serveEmbeddedRun(embedded.textContent), {});
    return;
  }
  listeners.show.add((target) => show(target, {}));
  const saved = savedState();
  show(saved?.target ?? JSON.parse(decodeURIComponent(root.dataset.target ?? "")), saved?.values ?? {});
}

const root = document.getElementById("root");
if (root) start(root);
