import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";

const LONGEST_NAME_BYTES = 200;

/** Scene and run names become folder names, and must not lead anywhere else. */
export function checkName(name: string, kind: "scene" | "run"): string {
  if (/^[. ]*$|[/\\\p{Cc}]/u.test(name) || Buffer.byteLength(name) > LONGEST_NAME_BYTES) {
    const cause = `${JSON.stringify(name.slice(0, 80))} cannot be the name of a ${kind}.`;
    throw new UserError(cause, `Use a plain name of at most ${LONGEST_NAME_BYTES} bytes, without slashes.`);
  }
  return name;
}

export function byName(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function listFolder(path: string): string[] {
  return existsSync(path) ? readdirSync(path).sort(byName) : [];
}

export function listSubfolders(path: string): string[] {
  if (!existsSync(path)) return [];
  const entries = readdirSync(path, { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isFile() || entry.name.startsWith(".") ? [] : entry.name)).sort(byName);
}

/** Escaped, since a model's name may hold slashes and colons. */
function judgeFolderName(judge: string): string {
  return encodeURIComponent(judge).replace(/\*|^\./g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}

function judgeName(folderName: string): string {
  return new URLSearchParams(`name=${folderName.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? folderName;
}

/** Where the files of one scene lie, in one repeat. It is the layout of NVIDIA's scripts, with files of ours added. */
export class SceneFolder {
  constructor(
    readonly run: RunFolder,
    readonly name: string,
    readonly repeat: number,
  ) {
    checkName(name, "scene");
  }

  private at(...parts: string[]): string {
    return join(this.run.repeatPath(this.repeat), ...parts);
  }

  get gt(): string {
    return this.at("captions", this.name, "gt.txt");
  }

  get ref(): string {
    return this.at("captions", this.name, "ref.txt");
  }

  get firstHyp(): string {
    return this.at("captions", this.name, `hyp_${this.run.name}_v1.txt`);
  }

  /** The captions of a run that has one arm. */
  get lone(): string {
    return this.at("captions", this.name, "captions.txt");
  }

  get footage(): string {
    return this.at("captions", this.name, "footage.json");
  }

  get tries(): string {
    return this.at("captions", this.name, "tries.json");
  }

  /** Lowest first. The files' names hold the run's name, which is an older one if the run was renamed or copied. */
  hypVersions(): { version: number; path: string }[] {
    const found = listFolder(this.at("captions", this.name)).flatMap((file) => {
      const parts = /^hyp_(.*)_v(\d+)\.txt$/i.exec(file);
      return parts ? { run: parts[1], version: Number(parts[2]), path: this.at("captions", this.name, file) } : [];
    });
    const own = found.filter(({ run }) => run === this.run.name);
    return (own.length > 0 ? own : found).sort((a, b) => a.version - b.version);
  }

  /** Frame counts, tokens and timing of the capture that made a caption file. */
  captureRecord(captionFile: string): string {
    return captionFile.replace(/\.txt$/i, ".capture.json");
  }

  failedCapture(arm: string, stamp: string, extension: string): string {
    return this.at("failed", this.name, `${arm}_${stamp}.${extension}`);
  }

  log(arm: ArmName | "gt" | "index"): string {
    return this.at("server_logs", `${arm}_${this.name}.log`);
  }

  get context(): string {
    return this.at("judge", this.name, "domain_context.txt");
  }

  get scoresCsv(): string {
    return this.at("judge", this.name, "scores.csv");
  }

  get summaryCsv(): string {
    return this.at("judge", this.name, "summary.csv");
  }

  judges(): string[] {
    const own = listFolder(this.at("judge", this.name, "judgements")).filter((file) => file.endsWith(".json"));
    const folders = [...listSubfolders(this.at("judge", this.name, "raw")), ...own.map((file) => file.slice(0, -5))];
    return [...new Set(folders.map(judgeName))];
  }

  /** Our judgements. Unlike the scripts' per-chunk files, they say which captions were judged and which items match. */
  judgements(judge: string): string {
    return this.at("judge", this.name, "judgements", `${judgeFolderName(judge)}.json`);
  }

  judgeFailures(judge: string): string {
    return this.at("failed", this.name, `judge_${judgeFolderName(judge)}.json`);
  }

  referenceJudgeFolder(judge: string): string {
    const asNamed = this.at("judge", this.name, "raw", basename(judge));
    const isPlain = basename(judge) === judge && !judge.startsWith(".") && existsSync(asNamed);
    return isPlain ? asNamed : this.at("judge", this.name, "raw", judgeFolderName(judge));
  }
}

/** Where the files of one run lie. */
export class RunFolder {
  readonly path: string;
  readonly name: string;

  constructor(path: string) {
    this.path = resolve(path);
    this.name = basename(this.path);
  }

  file(
    name:
      | "run.json"
      | "verdict.json"
      | "reviewer-notes.json"
      | "result.json"
      | "labels.json"
      | "control.json"
      | "workers.json"
      | "tuning.json"
      | "summary.md",
  ): string {
    return join(this.path, name);
  }

  /** For state that belongs to one feature, such as what a resume needs. */
  extraFile(name: string): string {
    return join(this.path, "extra", name);
  }

  get lock(): string {
    return join(this.path, ".lock");
  }

  /** Each group of a review is laid out as a run of its own. The first lies in the run's folder itself. */
  group(number: number): RunFolder {
    return number === 1 ? this : new RunFolder(join(this.path, "groups", `group-${number}`));
  }

  repeatPath(repeat: number): string {
    return repeat === 1 ? this.path : join(this.path, "repeats", String(repeat));
  }

  /** The repeats that exist on disk, from 1. */
  repeats(): number[] {
    const later = listSubfolders(join(this.path, "repeats")).map(Number);
    return [1, ...later.filter((repeat) => Number.isInteger(repeat) && repeat > 1).sort((a, b) => a - b)];
  }

  scene(name: string, repeat = 1): SceneFolder {
    return new SceneFolder(this, name, repeat);
  }

  /** Every scene in every repeat. */
  scenes(): SceneFolder[] {
    return this.repeats().flatMap((repeat) => this.sceneNames().map((name) => this.scene(name, repeat)));
  }

  /** The scenes that have any file, in name order. */
  sceneNames(): string[] {
    const names = ["captions", "judge"].flatMap((part) => listSubfolders(join(this.path, part)));
    return [...new Set(names)].sort(byName);
  }

  /** Whether this folder is a run, ours or the reference's. */
  exists(): boolean {
    return ["run.json", "captions", "judge"].some((part) => existsSync(join(this.path, part)));
  }
}
