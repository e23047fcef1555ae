import subprocess
import sys

from conftest import ROOT


def test_the_comparison_tunes_the_baseline_and_tabulates_trail(tmp_path):
    command = [sys.executable, "-m", "benchmarks.heuristics", "lake", "--out", tmp_path]
    subprocess.run([*command, "--workers=1"], cwd=ROOT, check=True, capture_output=True)
    (page,) = tmp_path.glob("*/heuristics.md")
    header, _, row = (line.split(" | ") for line in page.read_text("utf-8").splitlines()[2:5])
    assert dict(zip(header, row, strict=True))["Δ trail"] == "identical"
