"""Markdown in which the user's text stays literal text."""

import re
from collections.abc import Iterable, Sequence

# Text that cannot start a Markdown construct, a link or a formula.
SAFE_TEXT_PATTERN = re.compile(
    r"""(?! .*www\. | \d+[.)][ ] ) (?= [^\W_] | [−≤≥(€£…“„] | \+\d )
    (?: [^\W_] | [ ,;()%°€£/+=≠>≤≥?’“”„−·…\u202f] | \.(?!--) | -(?!-) | (?<=[^\W_])_(?=[^\W_]) )+""",
    re.IGNORECASE | re.VERBOSE,
)


class Markdown(str):
    """A string that is already Markdown, and is not escaped again."""


def escape_markdown(text: str) -> Markdown:
    """Return Markdown that renders as `text`. Only a code span is safe from all of Streamlit's extensions."""
    if isinstance(text, Markdown) or not text or SAFE_TEXT_PATTERN.fullmatch(text):
        return Markdown(text)
    return Markdown("`" + " ".join(text.replace("`", "'").split()) + "`")


def format_table(rows: Iterable[Sequence[str]], *, left_column_count: int = 0) -> Markdown:
    """Return a table of `rows` of Markdown cells, the first row being the header.

    The first `left_column_count` columns are left-aligned, and the others right-aligned.
    """
    header, *body = ([cell.replace("|", r"\|") for cell in row] for row in rows)
    alignments = [":--" if i < left_column_count else "--:" for i in range(len(header))]
    first_line, *other_lines = (f"| {' | '.join(row)} |" for row in (header, *body))
    return Markdown("\n".join([first_line, f"|{'|'.join(alignments)}|", *other_lines]))
