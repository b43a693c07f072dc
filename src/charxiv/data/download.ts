import { createWriteStream, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Dispatcher, interceptors, request } from "undici";
import type { JobContext } from "../../core/job.ts";
import { parseHttpUrl } from "../../models/endpoint.ts";
import { dispatcherFor } from "../../models/http.ts";
import { describeError, errorCode, UserError } from "../../platform/errors.ts";
import { rememberSecret } from "../../platform/secrets.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Split } from "../types.ts";
import { downloadedData, hubUrl } from "./chart-set.ts";
import { readParquet } from "./parquet.ts";

const MB = 1024 * 1024;
const LARGEST_BYTES = 2048 * MB;

async function save(response: Dispatcher.ResponseData, path: string, job: JobContext): Promise<void> {
  const total = Math.ceil(Number(response.headers["content-length"]) / MB) || undefined;
  async function* counted(parts: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let bytes = 0;
    for await (const part of parts) {
      const before = Math.ceil(bytes / MB);
      bytes += part.length;
      const done = Math.ceil(bytes / MB);
      if (total && done > before) job.emit({ type: "step", stage: "charxiv", message: "Downloading, MB", done, total });
      yield part;
    }
  }
  await pipeline(response.body, counted, createWriteStream(path));
}

/** Fetches a split's parquet file into the per-user store. Only a file that can be read is kept. */
export async function downloadCharts(split: Split, job: JobContext): Promise<void> {
  const url = parseHttpUrl(hubUrl(split));
  const token = process.env.HF_TOKEN;
  if (token) rememberSecret(token);
  const [target, partial] = [downloadedData(split), `${downloadedData(split)}.${process.pid}.part`];
  const nextStep = `Try again, or fetch that file yourself and name it with ${nameOption("data")}.`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    const response = await request(url, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      // The hub redirects to a file server. The token is not passed on to another origin.
      dispatcher: dispatcherFor(url, { maxResponseSize: LARGEST_BYTES }).compose(
        interceptors.redirect({ maxRedirections: 5 }),
      ),
      signal: job.signal,
    });
    if (response.statusCode !== 200) {
      await response.body.dump();
      throw new Error(`status ${response.statusCode}`);
    }
    await save(response, partial, job);
    await readParquet(partial, split).catch(() => Promise.reject(new Error("it is not CharXiv's parquet file")));
    renameSync(partial, target);
  } catch (error) {
    if (errorCode(error) === "ENOSPC") throw error;
    throw new UserError(`${url} could not be downloaded (${describeError(error)}).`, nextStep);
  } finally {
    rmSync(partial, { force: true });
  }
}
