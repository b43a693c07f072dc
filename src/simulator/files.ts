import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import * as z from "zod";
import { ApiError } from "./http.ts";
import { invalidField } from "./requests.ts";
import type { Asset, ServerState } from "./state.ts";
import { timelineOf } from "./video.ts";

export function fileRecord(asset: Asset): object {
  const { id, bytes, path } = asset;
  return {
    id,
    bytes,
    filename: basename(path),
    media_type: "video",
    purpose: "vision",
    creation_time: null,
    sensor_name: "",
  };
}

export function findAsset(state: ServerState, id: string): Asset {
  const asset = state.assets.get(id);
  if (!asset) throw new ApiError(400, "BadParameter", `No such resource ${id}`);
  return asset;
}

async function readMedia(form: FormData, id: string): Promise<{ path: string; content: Buffer }> {
  const [file, path] = [form.get("file"), form.get("filename")];
  if (["file", "filename", "url"].filter((field) => form.has(field)).length !== 1) {
    throw new ApiError(422, "InvalidParameters", "Exactly one of 'file', 'filename' and 'url' must be given");
  }
  if (file instanceof Blob) {
    if (!/^[\w.\- ]*$/.test(file.name)) throw new ApiError(400, "BadParameters", "filename is not valid");
    return { path: `/tmp/assets/${id}/${file.name}`, content: Buffer.from(await file.arrayBuffer()) };
  }
  if (typeof path !== "string") throw new ApiError(403, "Forbidden", "The simulator fetches no URLs");
  if (!/^[\w.\-/ ]{1,256}$/.test(path)) throw invalidField(["filename"], "String should match pattern");
  const content = await readFile(path).catch(() => {
    throw new ApiError(400, "InvalidParameters", `${path} is not a valid file`);
  });
  return { path, content };
}

export async function addFile(state: ServerState, body: Buffer, contentType = ""): Promise<object> {
  const form = await new Response(body, { headers: { "content-type": contentType } })
    .formData()
    .catch(() => new FormData());
  if (form.get("purpose") !== "vision") throw invalidField(["purpose"], "Input should be 'vision'");
  if (form.get("media_type") !== "video") throw invalidField(["media_type"], "Input should be 'video'");
  const id = String(form.get("id") ?? randomUUID());
  if (!z.guid().safeParse(id).success) throw invalidField(["id"], "Input should be a valid UUID");
  if (state.assets.has(id)) throw new ApiError(409, "DuplicateAssetId", `Asset ${id} already exists`);
  const { path, content } = await readMedia(form, id);
  const timeline = timelineOf(content);
  if (!timeline) throw new ApiError(400, "InvalidFile", `File does not seem to be a valid video: ${basename(path)}`);
  const asset = {
    id,
    path,
    bytes: content.length,
    byPath: form.has("filename"),
    timeline,
    requestsRunning: 0,
    deletesToRefuse: 0,
  };
  state.assets.set(id, asset);
  return fileRecord(asset);
}

export function deleteFile(state: ServerState, id: string): object {
  const asset = findAsset(state, id);
  if (asset.requestsRunning > 0 || asset.deletesToRefuse-- > 0) {
    throw new ApiError(409, "ResourceInUse", `Resource ${id} is currently being used`);
  }
  state.assets.delete(id);
  return { id, object: "file", deleted: true };
}
