import re
import subprocess

import pytest
from program import ROOT, Program


@pytest.fixture(scope="module")
def compiled(build, tmp_path_factory):
    sanitizers = re.search(r"SAYSO_SANITIZE:STRING=(.*)", (build / "CMakeCache.txt").read_text())[1]
    flags = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT / 'include'}"]
    flags += [f"-L{build}", "-lsayso", "-ljansson", f"-Wl,-rpath,{build}"]
    flags += [f"-fsanitize={sanitizers}"] if sanitizers else []

    def compile_source(source):
        path = tmp_path_factory.mktemp("example") / "example"
        subprocess.run(["cc", "-xc", "-", "-o", path, *flags], input=source, text=True, check=True)
        return path

    return compile_source


def test_the_example_runs_against_the_shared_library(compiled, sayso, tmp_path):
    example = Program(compiled((ROOT / "examples/route.c").read_text()), sayso.env)
    assert example().out.startswith("Send it to billing")
    missing = example.having(HF_HUB_CACHE=tmp_path, SAYSO_HOME=tmp_path)()
    assert (missing.status, missing.out) == (3, "")
    assert "sayso pull" in missing.err


def test_the_example_in_the_header_runs(compiled, sayso):
    header = (ROOT / "include/sayso.h").read_text()
    *deciding, closing = re.findall(r"^ \*     (.*)", header.split("#ifndef")[0], re.MULTILINE)
    reviewing = re.findall(r"^ \*     (.*)", header.split("#ifndef")[1], re.MULTILINE)
    lines = [*deciding, *reviewing, closing]
    includes = [f"#include <{name}.h>" for name in ["stdio", "string", "sayso"]]
    source = "\n".join([*includes, "int main(void) {", *lines, "}"])
    shown = Program(compiled(source), sayso.env)().out
    assert shown.startswith('Send it to billing.\nHold it: {"decision":"ask"')


def test_the_example_provider_answers(compiled, configured):
    example = Program(compiled((ROOT / "examples/provider.c").read_text()), configured().env)
    done = example()
    assert done.answers["wish"]["probabilities"] == {"repair": 0.4, "refund": 0.6}
    assert done.json["provenance"]["providerId"] == "words"
