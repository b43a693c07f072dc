import { isAbsolute } from "node:path";
import type { Page } from "playwright-core";
import { eventually } from "./browser.ts";

/** One editor window, driven as a user would. */
export class Workbench {
  constructor(readonly page: Page) {}

  /** Waits until the editor has found the extension. */
  async ready() {
    await this.page.locator('.activitybar [aria-label^="Caption Review"]').first().waitFor();
  }

  /** Types into the palette until it lists `label`: a command or file may not be known yet. */
  private async choose(typed: string, label: string) {
    const input = this.page.locator(".quick-input-box input");
    const soon = { timeout: 5000 };
    await eventually(async () => {
      if (await input.isVisible()) await input.press("Escape", soon);
      await this.page.locator(".command-center-center").first().click(soon);
      await input.fill(typed, soon);
      await this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: label }).first().click(soon);
    }, 60_000);
  }

  /** Runs a command by its title: "Caption Review: Find Moment". */
  command(title: string) {
    return this.choose(`>${title}`, title);
  }

  openFile(name: string) {
    return this.choose(name, name);
  }

  /** Chooses from the open quick pick. */
  async pick(label: string) {
    await this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: label }).first().click();
  }

  /** Answers the input box or file dialog that has this title. */
  async answer(title: string, text: string) {
    const box = this.page.locator(".quick-input-widget", { hasText: title });
    // A file dialog writes its own path into the box once it has listed the folder.
    await (isAbsolute(text) ? box.locator(".monaco-list-row:visible").first() : box).waitFor();
    await eventually(async () => {
      if (await box.isHidden()) throw new Error(`No prompt is titled "${title}".`);
      await box.locator(".quick-input-box input").fill(text);
      await box.locator(".quick-input-box input").press("Enter");
      await box.waitFor({ state: "hidden", timeout: 3000 }).catch(async (error) => {
        if (await box.isVisible()) throw error;
      });
    });
  }

  /** The frame of the visible webview in which `selector` matches. */
  view(selector: string) {
    return eventually(async () => {
      for (const frame of this.page.frames().filter((frame) => frame.parentFrame()?.parentFrame())) {
        const outer = await frame.parentFrame()!.frameElement();
        if ((await outer.isVisible()) && (await frame.locator(selector).count())) return frame;
      }
      throw new Error(`No webview shows ${selector}.`);
    }, 60_000);
  }

  codeLens(text: string) {
    return this.page.locator(".codelens-decoration a:visible", { hasText: text }).first();
  }

  /** The open dialog's text, after pressing one of its buttons. */
  async confirm(button: string) {
    const dialog = this.page.locator(".monaco-dialog-box");
    const text = await dialog.innerText();
    await dialog.getByRole("button", { name: button, exact: true }).click();
    return text;
  }

  async showRuns() {
    if (await this.page.locator(".sidebar h2", { hasText: "Caption Review" }).isVisible()) return;
    await this.page.locator('.activitybar [aria-label^="Caption Review"]').first().click();
  }

  treeRow(text: string | RegExp) {
    return this.page.locator(".sidebar .monaco-list-row", { hasText: text }).first();
  }

  notification(text: string | RegExp) {
    return this.page.locator(".notification-toast", { hasText: text }).first();
  }

  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    await this.ready();
  }
}
