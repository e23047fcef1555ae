"""Tables in GitHub's Markdown."""

import html
import re

from harlcli.analysis.formats.plain import one_line
from harlcli.analysis.tables import Table

# An underscore inside a word is not markup, and names are full of them.
MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+](?= )|(?<=\d)[.)](?= )")


def markdown(tables: list[Table]) -> str:
    return "\n".join(map(_table, tables))


def _table(table: Table) -> str:
    rules = [":--" if index < table.text_columns else "--:" for index in range(len(table.header))]
    header, *rows = (list(map(_escaped, row)) for row in (table.header, *table.rows))
    grid = "\n".join(f"| {' | '.join(row)} |" for row in (header, rules, *rows))
    notes = "\n".join(f"- {_escaped(note)}" for note in table.notes)
    return "\n\n".join(filter(None, [f"### {_escaped(table.title)}", grid, notes])) + "\n"


def _escaped(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", html.escape(one_line(text), quote=False))
