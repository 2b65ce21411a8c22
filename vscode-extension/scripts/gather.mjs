// Brings in what the .vsix carries from the rest of the repository: the server's wheel and the licence.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { env, platform } from "node:process";

const python = env.PYTHON ?? (platform === "win32" ? "python" : "python3");

rmSync("bundled", { recursive: true, force: true });
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "bundled", ".."], {
  stdio: "inherit",
});
copyFileSync("../LICENSE", "LICENSE");
