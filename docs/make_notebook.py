"""Writes tutorial.ipynb from tutorial.md. A test fails if the two differ."""

import json
import re
from pathlib import Path

PAGE = Path(__file__).with_name("tutorial.md")


def notebook() -> str:
    parts = re.split(
        r"^```python\n(.*?)^```\n", PAGE.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE
    )
    prose = {"cell_type": "markdown"}
    code = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells = [
        (code if place % 2 else prose)
        | {"id": f"cell-{place}", "metadata": {}, "source": part.strip().splitlines(True)}
        for place, part in enumerate(parts)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    whole = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    PAGE.with_suffix(".ipynb").write_text(notebook(), encoding="utf-8")
