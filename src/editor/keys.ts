import * as vscode from "vscode";
import type { Spec } from "../spec/options.ts";
import { each } from "../spec/values.ts";
import { readSettings } from "./settings.ts";

interface Key extends vscode.QuickPickItem {
  variable: string;
  /** A server's key is stored under its origin, so that it never goes to another server. */
  storedAs: string;
}

const ANTHROPIC_KEY = "ANTHROPIC_API_KEY";

const PROVIDER_KEYS = [
  { label: "OpenAI", description: "ground truth, and the openai judge", variable: "OPENAI_API_KEY" },
  { label: "Anthropic", description: "the anthropic judge", variable: ANTHROPIC_KEY },
  { label: "Hugging Face", description: "downloading the chart benchmark", variable: "HF_TOKEN" },
].map((key) => ({ ...key, storedAs: key.variable }));

const SERVERS = [
  { name: "judge", option: "judgeUrl", description: "the judge's server", variable: "CAPTION_REVIEW_JUDGE_KEY" },
  { name: "gt", option: "gtEndpoint", description: "the ground truth's API", variable: "CAPTION_REVIEW_GT_KEY" },
  { name: "arm", option: "refUrl", description: "REF's vision server", variable: "CAPTION_REVIEW_REF_KEY" },
  { name: "arm", option: "hypUrl", description: "HYP's vision server", variable: "CAPTION_REVIEW_HYP_KEY" },
] as const;

/** The providers' keys, and those of the servers that the spec names. */
function knownKeys(spec: Spec): Key[] {
  const serverKeys = SERVERS.flatMap(({ name, option, ...key }) => {
    const urls = each(spec[option]);
    if (urls.length === 0 || !urls.every((url) => URL.canParse(url))) return [];
    // A pool's key goes to all its servers, so it is asked for anew when they change.
    const origin = urls.map((url) => new URL(url).origin).join(", ");
    return { ...key, label: origin, storedAs: `${name} ${origin}` };
  });
  return [...PROVIDER_KEYS, ...serverKeys];
}

/** API keys, kept in the editor's secret storage and handed to jobs in their environment. */
export class Keys {
  constructor(private readonly storage: vscode.SecretStorage) {}

  async environment(spec: Spec): Promise<Record<string, string>> {
    // The claude CLI would bill Anthropic's key in place of its own login.
    const keys = knownKeys(spec).filter(({ variable }) => variable !== ANTHROPIC_KEY || spec.judge === "anthropic");
    const stored = await Promise.all(keys.map(async (key) => [key.variable, await this.storage.get(key.storedAs)]));
    return Object.fromEntries(stored.filter(([, value]) => value));
  }

  async edit(): Promise<void> {
    const items = knownKeys(readSettings(...SERVERS.map(({ option }) => option))).map(async (key) => ({
      ...key,
      iconPath: new vscode.ThemeIcon((await this.storage.get(key.storedAs)) ? "key" : "blank"),
    }));
    const key = await vscode.window.showQuickPick(Promise.all(items), { title: "Set API Key" });
    if (!key) return;
    const value = await vscode.window.showInputBox({
      title: `${key.label} key`,
      prompt: "It is kept in the editor's secret storage. Leave this empty to remove it.",
      password: true,
      ignoreFocusOut: true,
    });
    if (value === undefined) return;
    if (value.trim()) await this.storage.store(key.storedAs, value.trim());
    else await this.storage.delete(key.storedAs);
    vscode.window.setStatusBarMessage(`${key.label} key ${value.trim() ? "saved" : "removed"}`, 4000);
  }
}
