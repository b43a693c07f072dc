import type { Editor } from "../editor.ts";

export function activateReview(_editor: Editor): void {}
