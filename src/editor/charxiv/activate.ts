import type { Editor } from "../editor.ts";

export function activateCharts(_editor: Editor): void {}
