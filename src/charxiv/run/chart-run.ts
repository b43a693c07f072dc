import { appendFileSync, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import type { ArmName } from "../../captions/types.ts";
import { jsonOrNull } from "../../models/reply.ts";
import { UserError } from "../../platform/errors.ts";
import { readJson, readText, validate, writeJson } from "../../platform/files.ts";
import { contentKey } from "../../platform/hash.ts";
import { withLock } from "../../platform/lock.ts";
import { listSubfolders, RunFolder } from "../../results/layout.ts";
import { type RunChoice, resultsRoot } from "../../results/run-folder.ts";
import type { ChartQuestion, ChartSet } from "../types.ts";

const FORMAT_VERSION = 1;
const FOLDER_NAME = "charxiv";

const record = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  /** Stands for the data and all that was asked of the servers. Answers are kept only while it is the same. */
  identity: z.string(),
  data: z.string(),
  split: z.enum(["val", "test"]),
  limit: z.number().positive().nullable(),
  paired: z.boolean(),
  /** The responses came from `gen` files, and so may follow other prompts. */
  imported: z.boolean(),
  models: z.object({ ref: z.string().optional(), hyp: z.string().optional() }),
  simulated: z.boolean(),
  obstacles: z.array(z.string()),
  /** Changed settings that nothing has shown to take effect. */
  unverified: z.array(z.string()),
  notes: z.array(z.string()),
  /** The folder of the review run that shows this check. */
  review: z.string().nullable(),
  /** Who graded, and at what cost, as a sentence. Null until then. */
  grading: z.string().nullable(),
  /** False until the last run of it has ended in a report. */
  finished: z.boolean(),
});
export type ChartRecord = z.infer<typeof record>;

const journalLine = z.object({ asked: z.string(), response: z.string() });

function askedKey({ key, prompt }: ChartQuestion): string {
  return `${key} ${contentKey(prompt).slice(0, 8)}`;
}

/** The files of one chart check: `<run>/charxiv/`. The run folder may also hold a review. */
export class ChartRun {
  readonly folder: string;
  private readonly recordFile: string;

  constructor(readonly run: RunFolder) {
    this.folder = join(run.path, FOLDER_NAME);
    this.recordFile = join(this.folder, "charxiv.json");
  }

  /** From the check's own folder, or its run's. */
  static at(folder: string): ChartRun {
    const inRun = new ChartRun(new RunFolder(folder));
    return inRun.exists() || basename(folder) !== FOLDER_NAME ? inRun : new ChartRun(new RunFolder(join(folder, "..")));
  }

  /** The last changed first. */
  static list(choice: RunChoice): ChartRun[] {
    const root = resultsRoot(choice);
    return listSubfolders(root)
      .map((name) => new ChartRun(new RunFolder(join(root, name))))
      .filter((check) => check.exists())
      .sort((a, b) => statSync(b.recordFile).mtimeMs - statSync(a.recordFile).mtimeMs);
  }

  exists(): boolean {
    return existsSync(this.recordFile);
  }

  read(): ChartRecord {
    if (!this.exists())
      throw new UserError(`${this.run.path} holds no chart check.`, 'Start one with "caption-review charxiv run".');
    const stored = readJson(this.recordFile, z.looseObject({ formatVersion: z.int() }));
    if (stored.formatVersion > FORMAT_VERSION) {
      const cause = `The chart check of ${this.run.name} is stored in format version ${stored.formatVersion}, which this release cannot read.`;
      throw new UserError(cause, "Update Caption Review.");
    }
    return validate(record, stored, this.recordFile);
  }

  create({ path, split }: ChartSet, fields: Pick<ChartRecord, "identity" | "paired"> & Partial<ChartRecord>): void {
    const blank = {
      limit: null,
      imported: false,
      models: {},
      simulated: false,
      obstacles: [],
      unverified: [],
      notes: [],
    };
    const pending = { review: null, grading: null, finished: false };
    const created: ChartRecord = { formatVersion: FORMAT_VERSION, data: path, split, ...blank, ...pending, ...fields };
    writeJson(this.recordFile, created);
  }

  update(fields: Partial<ChartRecord>): void {
    writeJson(this.recordFile, { ...this.read(), ...fields });
  }

  withLock<T>(work: () => Promise<T>): Promise<T> {
    const busy = (): UserError =>
      new UserError(`Another process is writing the chart check of ${this.run.name}.`, "Wait for it, or cancel it.");
    return withLock(join(this.folder, ".lock"), busy, work);
  }

  /** Where an arm's official files lie. */
  armFolder(arm: ArmName, paired: boolean): string {
    return paired ? join(this.folder, arm) : this.folder;
  }

  private journal(arm: ArmName): string {
    return join(this.folder, `responses-${arm}.jsonl`);
  }

  /** Each line opens with its own line break, so one that a kill cut short spoils no other. */
  keepResponse(arm: ArmName, question: ChartQuestion, response: string): void {
    mkdirSync(this.folder, { recursive: true });
    appendFileSync(this.journal(arm), `\n${JSON.stringify({ asked: askedKey(question), response })}`);
  }

  responses(arm: ArmName, questions: ChartQuestion[]): Map<string, string> {
    const lines = existsSync(this.journal(arm)) ? readText(this.journal(arm)).split("\n") : [];
    const entries = lines.flatMap((line) => journalLine.safeParse(jsonOrNull(line)).data ?? []);
    const kept = new Map(entries.map(({ asked, response }) => [asked, response]));
    return new Map(
      questions.flatMap((question) => {
        const response = kept.get(askedKey(question));
        return response === undefined ? [] : [[question.key, response]];
      }),
    );
  }
}
