/** Shows a model file as the page that `tflite-lint check --output-format html` writes. */

import * as vscode from "vscode";
import { reason } from "./programs";
import type { Server } from "./server";

export class ModelViewer implements vscode.CustomReadonlyEditorProvider {
  constructor(private readonly server: Server) {}

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose: () => undefined };
  }

  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    const { webview } = panel;
    webview.options = { enableScripts: true, localResourceRoots: [] };
    webview.html = notice("Checking the model…");
    let latestRefresh = 0;
    const refresh = async () => {
      const thisRefresh = ++latestRefresh;
      const html = await this.page(uri);
      if (thisRefresh === latestRefresh) webview.html = html;
    };
    const refreshIfOurs = (changed: vscode.Uri) => changed.toString() === uri.toString() && refresh();
    // The file's name is no pattern: it may hold brackets.
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.joinPath(uri, ".."), "*"),
    );
    const listeners = [
      watcher,
      watcher.onDidChange(refreshIfOurs),
      watcher.onDidCreate(refreshIfOurs),
      this.server.onDidChange(refresh),
    ];
    panel.onDidDispose(() => {
      latestRefresh++;
      vscode.Disposable.from(...listeners).dispose();
    });
    void refresh();
  }

  private async page(uri: vscode.Uri): Promise<string> {
    if (uri.scheme !== "file") return notice("Only a model that is a file on disk can be shown.");
    const client = this.server.running;
    if (!client) return notice(`The tflite-lint server is ${this.server.isBusy ? "starting…" : "not running."}`);
    try {
      const { html, error } = await client.sendRequest<{ html?: string; error?: string }>("tflite-lint/page", {
        uri: uri.toString(),
      });
      return html ?? notice(error ?? "");
    } catch (error) {
      return notice(`The model could not be shown: ${reason(error)}`);
    }
  }
}

function notice(text: string): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${escaped}</p>`;
}
