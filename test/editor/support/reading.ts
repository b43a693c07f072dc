import assert from "node:assert/strict";
import type { Frame, Page } from "playwright-core";
import { eventually } from "./browser.ts";

type View = Page | Frame;

export async function unfoldAll(view: View) {
  const folded = view.locator('.fold[aria-expanded="false"]:visible');
  while (await folded.count()) await folded.first().click();
}

/** The cells of the first table row that holds this text. */
export async function rowOf(view: View, table: string, text: string) {
  const row = view.getByRole("table", { name: table, exact: true }).locator("tr", { hasText: text }).first();
  await row.waitFor();
  return (await row.locator("td").allTextContents()).map((cell) => cell.trim()).filter(Boolean);
}

export function showsChunk(view: View, id: number) {
  return view.locator(`article[data-chunk="${id}"]`).waitFor();
}

/** Waits until the video has a picture, at this time of the footage. */
export function videoIsAt(view: View, seconds: number) {
  return eventually(async () => {
    const { time, ready } = await view.locator("video").evaluate((video: HTMLVideoElement) => ({
      time: video.currentTime + Number(video.dataset.offset),
      ready: video.readyState >= 2 && video.videoWidth > 0 && !video.seeking,
    }));
    assert.ok(ready, "the video has no picture");
    assert.ok(Math.abs(time - seconds) < 0.1, `the video is at ${time} s`);
  });
}
