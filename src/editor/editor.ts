import * as vscode from "vscode";
import { describeError, UserError } from "../platform/errors.ts";
import { Engine } from "./engine.ts";
import { Jobs } from "./jobs.ts";
import { Keys } from "./keys.ts";
import { withoutLinks } from "./plain-text.ts";

/** A message that names one of these steps gets a button for it. */
const OFFERS = [
  { title: "Set API Key", sign: /"Set API Key"/, command: "captionReview.setKey" },
  { title: "Open Settings", sign: /\b(captionReview)\.\w/, command: "workbench.action.openSettings" },
];

/** What every feature is built on. */
export class Editor {
  readonly log = vscode.window.createOutputChannel("Caption Review", { log: true });
  readonly engine: Engine;
  readonly keys: Keys;
  readonly jobs: Jobs;

  constructor(readonly context: vscode.ExtensionContext) {
    this.engine = new Engine(context.asAbsolutePath("dist/engine-process.js"), (text) => this.log.error(text));
    this.keys = new Keys(context.secrets);
    this.jobs = new Jobs(context.asAbsolutePath("dist/job-process.js"), this.keys, this.log);
    this.own(this.log, this.engine, this.jobs);
  }

  own(...disposables: vscode.Disposable[]): void {
    this.context.subscriptions.push(...disposables);
  }

  /** Registers `captionReview.<name>`. */
  command<Args extends unknown[]>(name: string, run: (...args: Args) => unknown): void {
    const id = `captionReview.${name}`;
    this.own(vscode.commands.registerCommand(id, (...args: Args) => this.guarded(() => run(...args))));
  }

  /** Shows a failure as one notification. */
  async guarded(work: () => unknown): Promise<unknown> {
    try {
      return await work();
    } catch (error) {
      void this.showError(error);
    }
  }

  private async showError(error: unknown): Promise<void> {
    this.log.error(error instanceof Error && !(error instanceof UserError) ? error : describeError(error));
    const message = withoutLinks(describeError(error));
    const offers = [...OFFERS.filter(({ sign }) => sign.test(message)).map(({ title }) => title), "Show Log"];
    const choice = await vscode.window.showErrorMessage(message, ...offers);
    if (choice === "Show Log") this.log.show();
    const offer = OFFERS.find(({ title }) => title === choice);
    if (offer) await vscode.commands.executeCommand(offer.command, offer.sign.exec(message)?.[1]);
  }
}
