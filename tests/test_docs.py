"""The manual's commands and examples run, and its generated parts are current.

In a fresh folder, the `sh` blocks and then the `python` blocks are run, and a `yaml` block that
starts with `# name.yaml` is saved under that name. `console` and `py` blocks are not run.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

import harlcli

PAGES = {page.name: page for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]}
BLOCK = re.compile(
    r"(?:<!-- (\S+) -->\n)?^```(sh|python|yaml)\n(.*?)^```", re.DOTALL | re.MULTILINE
)


def text(name):
    return PAGES[name].read_text(encoding="utf-8")


@pytest.mark.parametrize("name", sorted(name for name in PAGES if BLOCK.search(text(name))))
@pytest.mark.slow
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


def test_the_notebook_is_the_tutorial():
    notebook = runpy.run_path(str(ROOT / "docs/make_notebook.py"))["notebook"]
    assert (ROOT / "docs/tutorial.ipynb").read_text("utf-8") == notebook(), "run `make reference`"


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


@pytest.mark.slow
def test_the_new_learner_is_one_file_and_one_line(harl, tmp_path):
    package = shutil.copytree(ROOT / "harlcli", tmp_path / "harlcli")
    (code,) = re.findall(r"```py\n(.*?)```", text("architecture.md"), re.DOTALL)
    (line,) = re.findall(r"`(q_sigma=.*?)`", text("architecture.md"))
    (package / "agents/q_sigma.py").write_text(code, encoding="utf-8")
    registry = package / "agents/__init__.py"
    registry.write_text(registry.read_text().replace("__name__,", f"__name__, {line}"))
    config, size = ROOT / "configs/mcar_static.yaml", ["trials=1", "episodes=20"]
    harl("run", config, *size, "algorithm={name: q_sigma, sigma: 1}", PYTHONPATH=str(tmp_path))
    (ours,) = (tmp_path / "runs").glob("*/episodes.csv")
    sarsa = harlcli.run(config, [*size, "algorithm.traces=none"], out=tmp_path)
    assert np.loadtxt(ours, delimiter=",", skiprows=1)[:, 2].tolist() == sarsa.matrix()[0].tolist()
