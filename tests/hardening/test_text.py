"""Text as people save it is understood, and names stay text in every output."""

import json
import os

import pytest

from samples import clean, custom, falls_back

NAME = "a\x1b[2J\r\n::error::b\u202e<script>[c](d)##[error]"
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such file names")


@posix_only
@pytest.mark.parametrize("output", ["text", "json", "sarif", "github", "html"])
@pytest.mark.parametrize("target", ["ethos-u55", "all"])
def test_names_change_nothing_in_a_report(cli, project, output, target):
    project(f"::warning::{NAME}.tflite", falls_back(NAME))
    project(" ::stop-commands::x.tflite", custom(NAME))
    project(f"::error::{NAME}.lite", "")
    run = cli("check", "--target", target, "--output-format", output)
    lines = (run.out + run.err).split("\n")
    assert all(line.isprintable() for line in lines)
    commands = [line for line in lines if line.lstrip().startswith("::")]
    assert all(output == "github" and " title=tflite-lint" in line and line.count("::") > 1 for line in commands)
    assert output != "text" or "##[" not in run.out + run.err
    assert output != "html" or "<script>[c]" not in run.out


def test_a_name_cannot_leave_its_string_in_generated_code(cli, project):
    name = 'a");\n#include <b> // \\'
    project("tflite-lint.toml", f"custom-operators = [{json.dumps(name)}]")
    _, call = cli("resolver", project("m.tflite", custom(name))).out.splitlines()
    assert call == r'resolver.AddCustom("a\");\n#include <b> // \\", Register_A_____INCLUDE__B______());'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le", "utf-16-be"])
def test_c_source_is_read_with_a_byte_order_mark(cli, project, encoding):
    text = f"// Modèle\r\nconst char m[] = {{{', '.join(map(str, falls_back().to_bytes()))}}};\r\n"
    expected = cli("check", project("m.cc", text), "--target=ethos-u55")
    project("m.cc", ("\ufeff" * ("16" in encoding) + text).encode(encoding))
    assert (cli("check", "m.cc", "--target=ethos-u55"), expected.status) == (expected, 1)


@pytest.mark.parametrize(
    ("settings", "words"), [('exclude = ["[z-a]"]', "z-a"), ("ignore = " + "[" * 2000, "nested too deeply")], ids=len
)
def test_settings_that_a_library_chokes_on_name_the_cause(cli, project, settings, words):
    project("tflite-lint.toml", settings)
    run = cli("check", project("m.tflite", clean()))
    assert (run.status, words in run.err, "bug" in run.err) == (2, True, False)


def test_a_bad_line_in_gitignore_is_passed_over(cli, project):
    project(".gitignore", "[z-a]\n")
    project("m.tflite", clean())
    assert cli("check").status == 0
