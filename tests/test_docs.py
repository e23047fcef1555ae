"""The manual's commands and examples run, and its generated parts are current.

In a fresh folder, the `sh` blocks and then the `python` blocks are run, and a `yaml` block that
starts with `# name.yaml` is saved under that name. `console` and `py` blocks are not run.
"""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = {page.name: page for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]}
BLOCK = re.compile(
    r"(?:<!-- (\S+) -->\n)?^```(sh|python|yaml)\n(.*?)^```", re.DOTALL | re.MULTILINE
)


def text(name):
    return PAGES[name].read_text(encoding="utf-8")


@pytest.mark.parametrize("name", sorted(name for name in PAGES if BLOCK.search(text(name))))
def test_the_examples_run(name, harl, tmp_path):
    harl("init")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    script = ""  # a page's Python blocks build on each other
    for shipped, language, code in BLOCK.findall(text(name)):
        if shipped:
            assert code == (ROOT / shipped).read_text(encoding="utf-8")
        elif language == "yaml" and (file := re.match(r"# (\S+\.yaml)\n", code)):
            (tmp_path / file[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            script += code
        elif language == "sh":
            subprocess.run(["bash", "-e", "-c", code], cwd=tmp_path, env=environment, check=True)
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_the_config_reference_is_current():
    page = runpy.run_path(str(ROOT / "docs/make_reference.py"))["page"]
    assert text("config-reference.md") == "\n".join(page()), "run `make reference`"


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(name)):
        file = PAGES[name].parent / target if target else PAGES[name]
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w\- ]", "", h.lower()).replace(" ", "-") for h in headings
            ]
