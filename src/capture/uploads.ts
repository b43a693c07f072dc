import { hostname } from "node:os";
import { basename } from "node:path";
import { UserError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { Refusal, type RtvlmClient } from "./client.ts";
import { poll } from "./poll.ts";
import type { Watch } from "./watch.ts";

// An upload's name says whose it is and when it was made, so that the server itself records what a crash left.
const UPLOAD_NAME = /^caption-review-(\w{8})-(\d+)-/;
const ABANDONED_AFTER_SECONDS = 15 * 60;

/** Tells this user's reviews on this machine from everyone else's. */
export function reviewerId(): string {
  return contentKey(hostname(), storePath()).slice(0, 8);
}

export function uploadName(video: string): string {
  const accepted = basename(video).replace(/[^\w.-]/g, "_");
  return `caption-review-${reviewerId()}-${Date.now()}-${accepted.slice(-100)}`;
}

/** False when a request still holds the file after `seconds`. */
export async function removeFile(
  client: RtvlmClient,
  id: string,
  seconds: number,
  signal?: AbortSignal,
): Promise<boolean> {
  const removed = async (): Promise<boolean> => {
    try {
      await client.deleteFile(id);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return error.status !== 409;
    }
  };
  return (await poll(removed, seconds, signal)) ?? false;
}

/** A server goes on captioning for a client that has gone, which would slow this review's requests down. */
export async function clearLeftovers(client: RtvlmClient, watch: Watch): Promise<void> {
  for (const { id, filename } of await client.files(watch.signal)) {
    const [, owner, madeAt] = UPLOAD_NAME.exec(basename(filename)) ?? [];
    if (!owner) continue;
    const age = (Date.now() - Number(madeAt)) / 1000;
    if (owner !== reviewerId()) {
      if (age > ABANDONED_AFTER_SECONDS && (await removeFile(client, id, 0))) continue;
      throw new UserError(
        `Someone else's review is using ${client.url}.`,
        `Wait for it to end; if it crashed, delete its upload ${id} or try again in 15 minutes.`,
      );
    }
    if (await removeFile(client, id, 0)) continue;
    // A failed request can lock its file for good, so an old one is not waited for.
    watch.say("Waiting for the server to finish an interrupted capture");
    if (!(await removeFile(client, id, watch.timeouts.stall - age, watch.signal))) {
      watch.warn(`${client.url} still holds the earlier upload ${id}. If it is working on it, timings are off.`);
    }
  }
}
