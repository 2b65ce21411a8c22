/** VS Code, as code-server in headless Chromium, with the packaged extension and a profile of its own. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Page } from "playwright-core";
import { EDITORS, eventually, PATIENCE_MS } from "./project";

const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Dark Modern",
  "workbench.editor.enablePreview": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};
const OFFLINE = [
  "--disable-background-networking",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
/** For one try at something that is tried again. */
export const BRIEFLY = { timeout: 10_000 };

export class Workbench {
  page!: Page;
  private server?: ChildProcess;
  private browser?: Browser;

  constructor(private readonly profile: string) {}

  /** The folder opens in Restricted Mode, with no `tflite-lint` on PATH. */
  async start(folder: string): Promise<void> {
    const { profile } = this;
    const folders = (process.env.PATH ?? "").split(path.delimiter);
    const withoutServer = folders.filter((entry) => !existsSync(path.join(entry, "tflite-lint")));
    const env = {
      ...process.env,
      PATH: [path.join(EDITORS, "bin"), ...withoutServer].join(path.delimiter),
      VIRTUAL_ENV: "",
      VSCODE_CLI: "1", // or extensions get the PATH of a login shell
      XDG_CONFIG_HOME: path.join(profile, "config"),
      XDG_DATA_HOME: path.join(profile, "data"),
      EXTENSIONS_GALLERY: "{}",
    };
    mkdirSync(path.join(profile, "User"), { recursive: true });
    writeFileSync(path.join(profile, "User", "settings.json"), JSON.stringify(USER_SETTINGS));
    const own = ["--user-data-dir", profile, "--extensions-dir", path.join(profile, "extensions")];
    execFileSync("code-server", [...own, "--install-extension", path.resolve("tflite-lint.vsix")], { env });
    const local = ["--bind-addr", "127.0.0.1:0", "--auth", "none"];
    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const server = spawn("code-server", [...own, ...local, ...quiet], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.server = server;
    const address = await new Promise<string>((resolve, reject) => {
      server.on("exit", () => {
        reject(new Error("code-server ended"));
      });
      createInterface(server.stdout).on("line", (line) => {
        const found = /listening on (http:\S+)/.exec(line);
        if (found?.[1]) resolve(found[1]);
      });
    });

    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    this.browser = await chromium.launch({ executablePath, args: OFFLINE });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 760 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await eventually(async () => {
      await this.page.goto(`${address}?folder=${folder}`);
      await this.page.locator(".explorer-folders-view .monaco-list-row").first().waitFor({ timeout: 60_000 });
    });
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
  }

  /** What the extension and the server wrote to their output channel. */
  log(): string {
    const logs = path.join(this.profile, "logs");
    const files = readdirSync(logs, { recursive: true, encoding: "utf8" }).filter((f) => f.endsWith("tflite-lint.log"));
    return files.map((file) => readFileSync(path.join(logs, file), "utf8")).join("");
  }

  async open(name: string): Promise<void> {
    await eventually(async () => {
      await this.page.locator(".explorer-folders-view .monaco-list-row", { hasText: name }).dblclick(BRIEFLY);
      await this.page.locator(".tab.active", { hasText: name }).waitFor(BRIEFLY);
    });
  }

  async command(title: string): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, BRIEFLY);
      await this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click(BRIEFLY);
    });
  }

  async sees(selector: string, hasText: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();
  }

  /** The text above each squiggle of the visible editors, found from where both are drawn. */
  async underlined(): Promise<string[]> {
    return this.page.locator(".squiggly-warning:visible").evaluateAll((squiggles) =>
      squiggles.map((squiggle) => {
        const box = squiggle.getBoundingClientRect();
        const lines = squiggle.closest(".monaco-editor")?.querySelector(".view-lines") ?? squiggle;
        const texts = document.createTreeWalker(lines, NodeFilter.SHOW_TEXT);
        let found = "";
        while (texts.nextNode()) {
          const text = texts.currentNode as Text;
          for (let index = 0; index < text.length; index++) {
            const character = new Range();
            character.setStart(text, index);
            character.setEnd(text, index + 1);
            const { x, y, width, height } = character.getBoundingClientRect();
            const [across, down] = [x + width / 2, y + height / 2];
            if (box.left < across && across < box.right && box.top < down && down < box.bottom) {
              found += text.data.charAt(index);
            }
          }
        }
        return found.replaceAll("\u00a0", " ");
      }),
    );
  }

  /** Takes the first fix for the first squiggle, which must have this title. */
  async quickFix(title: string): Promise<void> {
    const { keyboard, mouse } = this.page;
    await eventually(async () => {
      await keyboard.press("Escape");
      await this.pointAtSquiggle();
      await mouse.down();
      await mouse.up();
      await keyboard.press("Control+.");
      await this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor(BRIEFLY);
    });
    await keyboard.press("Enter");
  }

  /** Squiggles take no clicks, so the mouse goes to the place of the first. */
  async pointAtSquiggle(): Promise<void> {
    const box = await this.page.locator(".squiggly-warning:visible").first().boundingBox(BRIEFLY);
    if (!box) throw new Error("the squiggle is gone");
    await this.page.mouse.move(0, 0);
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 });
  }
}
