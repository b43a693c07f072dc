import type { Editor } from "../editor.ts";

export function activateSearch(_editor: Editor): void {}
