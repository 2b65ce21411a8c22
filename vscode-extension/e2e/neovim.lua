-- Opens a script with the set-up of docs/editors.md, and prints its diagnostics as JSON.
local server, script = arg[1], arg[2]

vim.lsp.config("tflite_lint", {
  cmd = { server, "server" },
  filetypes = { "python" },
  root_markers = { "tflite-lint.toml", "pyproject.toml", ".git" },
  settings = { ["tflite-lint"] = { targets = { "ethos-u55" } } },
})
vim.lsp.enable("tflite_lint")
vim.cmd.edit(script)

vim.wait(120000, function()
  return #vim.diagnostic.get(0) > 0
end, 100)
io.write(vim.json.encode(vim.tbl_map(function(found)
  local underlined = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
  return { rule = found.code, message = found.message, line = found.lnum + 1, text = table.concat(underlined, "\n") }
end, vim.diagnostic.get(0))))
