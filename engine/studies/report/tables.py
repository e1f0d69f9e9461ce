"""A table of words and numbers, as plain text, Markdown, LaTeX or HTML. Users' text stays text in each."""

import html
import re
import unicodedata
from typing import NamedTuple

LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after the end of a row, it would open an option, as would a star
    "*": "{*}",
    "±": r"$\pm$",
    "–": "--",
    "−": "$-$",
    "∞": r"$\infty$",
    "√": r"$\surd$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    **{small: f"$^{digit}$" for digit, small in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{small: f"$_{digit}$" for digit, small in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$" for letter in "αβγδεζηθικμνξπρστυφχψω"},
    "λ": r"$\lambda$",
    "Δ": r"$\Delta$",
}


class TextTable(NamedTuple):
    """Its first `names` columns say what a row is, and the others hold figures."""

    headers: list[str]
    rows: list[list[str]]
    names: int

    def _padded(self, rows: list[list[str]]) -> list[list[str]]:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [
            [
                cell.ljust(widths[place]) if place < self.names else cell.rjust(widths[place])
                for place, cell in enumerate(row)
            ]
            for row in rows
        ]

    def as_text(self) -> str:
        return "\n".join("  ".join(row) for row in self._padded([self.headers, *self.rows]))

    def as_markdown(self) -> str:
        rule = [":--" if place < self.names else "--:" for place in range(len(self.headers))]
        header, *rows = (
            [re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", cell) for cell in row] for row in (self.headers, *self.rows)
        )
        return "".join(f"| {' | '.join(row)} |\n" for row in self._padded([header, rule, *rows]))

    def as_latex(self) -> str:
        """It needs no package."""
        escaped = [["".join(LATEX.get(c, c) for c in cell) for cell in row] for row in (self.headers, *self.rows)]
        header, *rows = (" & ".join(row) + r" \\" for row in self._padded(escaped))
        columns = "l" * self.names + "r" * (len(self.headers) - self.names)
        lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
        return "\n".join(lines) + "\n"

    def as_html(self, caption: str) -> str:
        def row(tag: str, cells: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        body = "".join(row("td", cells) for cells in self.rows)
        # The classes keep a notebook from reading dollar signs as mathematics.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{html.escape(caption)}</caption>'
            f"<thead>{row('th', self.headers)}</thead><tbody>{body}</tbody></table>"
        )
