import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import type { ArmName } from "../../captions/types.ts";
import { jsonOrNull } from "../../models/reply.ts";
import { UserError } from "../../platform/errors.ts";
import { readJson, readLossyText, validate, writeJson } from "../../platform/files.ts";
import { contentKey } from "../../platform/hash.ts";
import { listSubfolders, RunFolder } from "../../results/layout.ts";
import { StoredVerdictName } from "../../results/records.ts";
import { createRun, type RunChoice, runsOfKind } from "../../results/run-folder.ts";
import type { ChartQuestion, ChartSet } from "../types.ts";

const FORMAT_VERSION = 1;
const FOLDER_NAME = "charxiv";

const record = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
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
  /** The key of the change that it checks. A review of that change in the same run shows its result. */
  change: z.string().nullable().default(null),
  /** Who graded, and at what cost, as a sentence. Null until then. */
  grading: z.string().nullable(),
  /** The last result, for lists. */
  outcome: z.object({ verdict: StoredVerdictName.nullable(), headline: z.string() }).nullable().default(null),
  /** Why some questions have no answer, or only part of one. */
  gaps: z.object({ ref: z.array(z.string()).optional(), hyp: z.array(z.string()).optional() }).default({}),
});
export type ChartRecord = z.infer<typeof record>;

const journalLine = z.object({ asked: z.string(), response: z.string() });

function askedKey({ key, prompt }: ChartQuestion): string {
  return `${key} ${contentKey(prompt).slice(0, 8)}`;
}

/** A chart check: a run of its own, in `<parent>/charxiv/`. The parent may be a review, or hold nothing else. */
export class ChartRun extends RunFolder {
  readonly parent = new RunFolder(dirname(this.path));
  private readonly recordFile = join(this.path, "charxiv.json");

  /** From the check's own folder, or the latest in a parent's. */
  static at(folder: string): ChartRun {
    if (new ChartRun(folder).exists()) return new ChartRun(folder);
    const inside = ChartRun.list({ resultsRoot: dirname(folder) }).find(
      ({ parent }) => parent.path === resolve(folder),
    );
    return inside ?? ChartRun.firstIn(new RunFolder(folder));
  }

  static firstIn(parent: RunFolder): ChartRun {
    return new ChartRun(join(parent.path, FOLDER_NAME));
  }

  /** Claims a folder that no other check has. */
  static addTo(parent: RunFolder): ChartRun {
    return new ChartRun(createRun({ resultsRoot: parent.path, desc: FOLDER_NAME }).path);
  }

  static foldersIn(parent: string): ChartRun[] {
    return listSubfolders(parent).flatMap((name) =>
      name.startsWith(FOLDER_NAME) ? new ChartRun(join(parent, name)) : [],
    );
  }

  /** The last changed first. */
  static list(choice: RunChoice): ChartRun[] {
    return runsOfKind(choice, "charts").map(({ run }) => new ChartRun(run.path));
  }

  override exists(): boolean {
    return existsSync(this.recordFile);
  }

  read(): ChartRecord {
    if (!this.exists())
      throw new UserError(`${this.parent.path} holds no chart check.`, 'Start one with "caption-review charxiv run".');
    const stored = readJson(this.recordFile, z.looseObject({ formatVersion: z.int() }));
    if (stored.formatVersion > FORMAT_VERSION) {
      const cause = `The chart check of ${this.parent.name} is stored in format version ${stored.formatVersion}, which this release cannot read.`;
      throw new UserError(cause, "Update Caption Review.");
    }
    return validate(record, stored, this.recordFile);
  }

  create({ path, split }: ChartSet, fields: Pick<ChartRecord, "paired"> & Partial<ChartRecord>): void {
    const blank = {
      limit: null,
      imported: false,
      models: {},
      simulated: false,
      obstacles: [],
      unverified: [],
      notes: [],
    };
    const pending = { change: null, grading: null, outcome: null, gaps: {} };
    const created: ChartRecord = { formatVersion: FORMAT_VERSION, data: path, split, ...blank, ...pending, ...fields };
    writeJson(this.recordFile, created);
  }

  update(fields: Partial<ChartRecord>): void {
    writeJson(this.recordFile, { ...this.read(), ...fields });
  }

  /** Where an arm's official files lie. */
  armFolder(arm: ArmName, paired: boolean): string {
    return paired ? join(this.path, arm) : this.path;
  }

  private journal(arm: ArmName): string {
    return join(this.path, `responses-${arm}.jsonl`);
  }

  /** Each line opens with its own line break, so one that a kill cut short spoils no other. */
  keepResponse(arm: ArmName, question: ChartQuestion, response: string): void {
    mkdirSync(this.path, { recursive: true });
    appendFileSync(this.journal(arm), `\n${JSON.stringify({ asked: askedKey(question), response })}`);
  }

  responses(arm: ArmName, questions: ChartQuestion[]): Map<string, string> {
    const lines = existsSync(this.journal(arm)) ? readLossyText(this.journal(arm)).split("\n") : [];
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
