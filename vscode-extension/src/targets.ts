/** The status-bar item that shows the active file's targets, and the list that changes them. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Server } from "./server";

/** The server's answer to `tflite-lint/targets`. */
interface Targets {
  available: { name: string; description: string }[];
  active: string[];
  /** The file that names the targets, which the editor's setting cannot overrule. */
  setIn: string | null;
  error: string | null;
}

export class TargetStatus {
  readonly item = vscode.window.createStatusBarItem("targets", vscode.StatusBarAlignment.Right);
  private latestUpdate = 0;

  constructor(private readonly server: Server) {
    this.item.name = "tflite-lint Targets";
    this.item.show();
  }

  async update(): Promise<void> {
    const update = ++this.latestUpdate;
    const targets = await this.ask(activeFile());
    if (update !== this.latestUpdate) return;
    if (targets?.error) this.show("$(error) tflite-lint", targets.error, "showLog");
    else if (targets) this.show(`$(chip) ${targets.active.join(", ")}`, "tflite-lint: choose targets", "pickTargets");
    else if (this.server.isBusy) this.show("$(loading~spin) tflite-lint", "The server is starting", "showLog");
    else this.show("$(warning) tflite-lint", "The server is not running: click to start it", "restart");
  }

  async pick(): Promise<void> {
    const file = activeFile();
    const targets = await this.ask(file);
    if (!targets) return this.server.restart();
    if (targets.setIn) return offerToOpen(targets.setIn);
    const listed = new Set(targets.available.map(({ name }) => name));
    const others = targets.active.filter((name) => !listed.has(name)).map((name) => ({ name, description: "" }));
    const items = [...others, ...targets.available].map(({ name, description }) => ({
      label: name,
      description,
      picked: targets.active.includes(name),
    }));
    const options = { canPickMany: true, title: "Targets to check for", matchOnDescription: true } as const;
    const chosen = await vscode.window.showQuickPick(items, options);
    if (!chosen) return;
    const names = chosen.map(({ label }) => label);
    await vscode.workspace.getConfiguration("tflite-lint", file).update("targets", names, narrowestScope(file));
  }

  private async ask(file: vscode.Uri | undefined): Promise<Targets | undefined> {
    const uri = (file ?? vscode.workspace.workspaceFolders?.[0]?.uri)?.toString() ?? null;
    // A request fails when the server stops meanwhile, which the item then shows.
    return this.server.running?.sendRequest<Targets>("tflite-lint/targets", { uri }).catch(() => undefined);
  }

  private show(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command: `tflite-lint.${command}` });
  }
}

function activeFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input as { uri?: vscode.Uri } | undefined;
  const uri = input?.uri; // that of a text, a notebook or a model
  return uri && ["file", "untitled"].includes(uri.scheme) ? uri : undefined;
}

function narrowestScope(file: vscode.Uri | undefined): vscode.ConfigurationTarget {
  if (!vscode.workspace.workspaceFolders?.length) return vscode.ConfigurationTarget.Global;
  const isInFolder = file && vscode.workspace.getWorkspaceFolder(file);
  return isInFolder ? vscode.ConfigurationTarget.WorkspaceFolder : vscode.ConfigurationTarget.Workspace;
}

async function offerToOpen(file: string): Promise<void> {
  const message = "This file's targets are set in the project, so that the editor and CI agree. Change them there.";
  if (await vscode.window.showInformationMessage(message, `Open ${path.basename(file)}`)) {
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(file));
  }
}
