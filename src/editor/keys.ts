import * as vscode from "vscode";
import { FLAG_SETTINGS } from "./flag-settings.ts";
import { setting } from "./settings.ts";

interface Key extends vscode.QuickPickItem {
  variable: string;
  /** A server's key is stored under its origin, so that it never goes to another server. */
  storedAs: string;
  /** Only a job with this argument gets the key. */
  needs?: string;
}

const PROVIDER_KEYS = [
  { label: "OpenAI", description: "ground truth, and the openai judge", variable: "OPENAI_API_KEY" },
  // The claude CLI would bill this key in place of its own login.
  { label: "Anthropic", description: "the anthropic judge", variable: "ANTHROPIC_API_KEY", needs: "--judge=anthropic" },
  { label: "Hugging Face", description: "downloading the chart benchmark", variable: "HF_TOKEN" },
].map((key) => ({ ...key, storedAs: key.variable }));

const SERVERS = [
  { name: "judge", flag: "judge-url", description: "the judge's server", variable: "CAPTION_REVIEW_JUDGE_KEY" },
  { name: "gt", flag: "gt-endpoint", description: "the ground truth's API", variable: "CAPTION_REVIEW_GT_KEY" },
] as const;

function knownKeys(): Key[] {
  const serverKeys = SERVERS.flatMap(({ name, flag, ...key }) => {
    const url = setting(FLAG_SETTINGS[flag]);
    if (!url || !URL.canParse(url)) return [];
    const { origin } = new URL(url);
    return { ...key, label: origin, storedAs: `${name} ${origin}`, needs: `--${flag}=${url}` };
  });
  return [...PROVIDER_KEYS, ...serverKeys];
}

/** API keys, kept in the editor's secret storage and handed to jobs in their environment. */
export class Keys {
  constructor(private readonly storage: vscode.SecretStorage) {}

  /** For a job with these arguments. */
  async environment(args: string[]): Promise<Record<string, string>> {
    const keys = knownKeys().filter(({ needs }) => !needs || args.includes(needs));
    const stored = await Promise.all(keys.map(async (key) => [key.variable, await this.storage.get(key.storedAs)]));
    return Object.fromEntries(stored.filter(([, value]) => value));
  }

  async edit(): Promise<void> {
    const items = knownKeys().map(async (key) => ({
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
