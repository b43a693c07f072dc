import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { footageCalls } from "../../../src/editor/footage-calls.ts";
import { reviewCalls } from "../../../src/editor/review/engine-calls.ts";
import type { Still } from "../../../webview/protocol.ts";
import type { ReviewTarget } from "../../../webview/review/messages.ts";
import { openView } from "./view-page.ts";

type Options = Partial<Parameters<typeof openView>[1]> &
  Pick<ReviewTarget, "place" | "baseline"> & { trusted?: boolean };

const served = <File extends { url: string }>(file: File) => ({ ...file, url: pathToFileURL(file.url).href });

/** A run's report in plain Chromium, answered by the reader's own functions. */
export async function openReview(browser: Browser, folder: string, options: Options = {}) {
  const { place, baseline, trusted = true } = options;
  const target = { view: "report", folder, place, baseline } as const;
  const answers = {
    overview: () => reviewCalls.overview(target),
    chunkMarks: (input) => reviewCalls.chunkMarks({ ...target, ...input }),
    chunkDetails: (input) => reviewCalls.chunkDetails({ ...target, ...input }),
    stills: async (input) => (await footageCalls.thumbnails(input)).map(served<Still>),
    async footage(input) {
      const footage = await footageCalls.footage({ ...input, trusted });
      if (footage.form === "none") return footage;
      return footage.form === "stills" ? { ...footage, stills: footage.stills.map(served) } : served(footage);
    },
    ...options.answers,
  };
  const page = await openView(browser, { ...options, target, answers });
  await page
    .locator(place ? ".scene article, .scene .notice" : "h1")
    .first()
    .waitFor();
  return page;
}
