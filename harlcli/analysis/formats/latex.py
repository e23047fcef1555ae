"""Tables for pdflatex, in ASCII and in LaTeX's default fonts, whatever the names hold."""

import re
import unicodedata

from harlcli.analysis.formats.plain import one_line
from harlcli.analysis.tables import Table

# Inside a document, both commands have become the same error message.
OPENING = r"""% Compile this file as it is, or \input it into a document that uses booktabs.
\ifx\documentclass\usepackage
  \def\harlend{}
\else
  \documentclass{article}
  \usepackage[margin=2cm]{geometry}
  \usepackage{booktabs,graphicx}
  \begin{document}
  \def\harlend{\end{document}}
\fi
"""
ROWS_PER_FLOAT, FLOATS_PER_FLUSH, WRAPPED_FROM = 30, 12, 32
# pylatexenc is no substitute: half of the commands in its table need other packages or fonts.
SYMBOLS = {
    **{c: f"\\{c}" for c in "#%&_"},
    **{c: f"{{{c}}}" for c in "[]*`"},  # after a line's end, or in a ligature, these act
    **{c: f"${c}$" for c in "<>|"},
    **{c: rf"\texttt{{\char{ord(c)}}}" for c in '"^~'},
    "$": r"{\char36}",
    "\\": r"$\backslash$",
    "{": r"$\{$",
    "}": r"$\}$",
    "±": r"$\pm$",
    "≈": r"$\approx$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "×": r"$\times$",
    "⁄": "/",
    "−": "$-$",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "ł": r"\l{}",
    "æ": r"\ae{}",
}
GREEK = zip(
    "αβγδεζηθικλμνξοπρςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
    r"""\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o
    \pi \rho \varsigma \sigma \tau \upsilon \phi \chi \psi \omega A B \Gamma \Delta E Z H \Theta I K
    \Lambda M N \Xi O \Pi P \Sigma T \Upsilon \Phi X \Psi \Omega""".split(),  # noqa: SIM905
    strict=True,
)
SYMBOLS |= {letter: f"${command}$" for letter, command in GREEK}
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def latex(tables: list[Table]) -> str:
    parts = [part for table in tables for part in _parts(table)]
    floats = [_float(part, f"harl-{number}") for number, part in enumerate(parts, 1)]
    for index in range(FLOATS_PER_FLUSH, len(floats), FLOATS_PER_FLUSH):
        floats[index] = f"\\clearpage\n{floats[index]}"  # LaTeX holds only so many
    return "\n".join([OPENING, *floats, "\\harlend\n"])


def escaped(text: str) -> str:
    """A character that the fonts lack is written as its code point."""
    signed = re.sub(r"(?<!\S)-(?=\d)", "−", unicodedata.normalize("NFC", one_line(text)))
    return re.sub("-(?=-)", "-{}", "".join(map(_character, signed)))


def _character(character: str) -> str:
    if character in SYMBOLS or character.isascii():
        return SYMBOLS.get(character, character)
    parts = unicodedata.normalize("NFKD", character)
    if accent := ACCENTS.get(parts[1:]):
        return f"\\{accent}{{{_character(parts[0])}}}"
    if parts != character:
        return "".join(map(_character, parts))
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _parts(table: Table) -> list[Table]:
    """A long table is split, since a float cannot break across pages."""
    starts = range(0, len(table.rows), ROWS_PER_FLOAT)
    return [
        table._replace(
            title=table.title + " (continued)" * (start > 0),
            rows=table.rows[start : start + ROWS_PER_FLOAT],
            body=table.body - start,
            notes=table.notes if start == starts[-1] else [],
        )
        for start in starts
    ]


def _float(table: Table, label: str) -> str:
    lengths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    texts = [length > WRAPPED_FROM for length in lengths[: table.text_columns]]
    wrapped = rf"p{{{0.33 if table.text_columns < len(lengths) else 0.4}\linewidth}}"
    columns = [wrapped if long else "l" for long in texts] + ["r"] * (len(lengths) - len(texts))

    def line(row: list[str]) -> str:
        cells = [
            _ragged(cell) if column == wrapped else escaped(cell)
            for cell, column in zip(row, columns, strict=True)
        ]
        return " & ".join(cells) + r" \tabularnewline"

    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small",
        rf"\caption{{{escaped(table.title)}}}\label{{tab:{label}}}\smallskip",
        rf"\sbox0{{\begin{{tabular}}{{{''.join(columns)}}}",
        r"\toprule",
        line(table.header),
        r"\midrule",
        *(
            r"\midrule " * (0 < place == table.body) + line(row)
            for place, row in enumerate(table.rows)
        ),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\providecommand\resizebox[3]{#3}% wide tables shrink only with graphicx",
        r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi",
        r"\par\smallskip\footnotesize",
        *(rf"{escaped(note)}\par" for note in table.notes),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _ragged(text: str) -> str:
    """Long names and paths may break after a slash or an underscore."""
    pieces = re.split("(?<=[/_])", text)
    return r"\raggedright " + r"\allowbreak{}".join(map(escaped, pieces))
