import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { commandLineModel, EDITORS, makeProject, SCRIPT_WITH_EMOJI, TFLITE_LINT } from "./project";

test("Neovim shows the command line's findings, under the right argument", (context) => {
  const { scratch, folder } = makeProject();
  context.after(() => {
    rmSync(scratch, { recursive: true });
  });
  const script = path.join(folder, "train.py");
  writeFileSync(script, SCRIPT_WITH_EMOJI);
  const flags = ["--clean", "--headless", "-l", "e2e/neovim.lua", TFLITE_LINT, script];
  const env = { ...process.env, XDG_STATE_HOME: scratch };
  const output = execFileSync(path.join(EDITORS, "bin", "nvim"), flags, { encoding: "utf8", env });
  const shown = JSON.parse(output) as { rule: string; message: string; line: number; text: string }[];
  const { diagnostics } = commandLineModel(script);

  assert.deepEqual(
    shown.map(({ rule, line, message }) => [rule, line, message.split("\n")[0]]),
    diagnostics.map(({ rule, span, message }) => [rule, span.line, `${message} (ethos-u55@5.2)`]),
  );
  assert.deepEqual(
    shown.map(({ text }) => text),
    ["strides=4"],
  );
});
