"""Streamlit reads most text as Markdown. Names from a file or a link must stay text."""

import re

from gd_lab.ui.wording import worded

_SYNTAX = re.compile(r"[\\`*_\[\]<>#|~$&]")
# Links, emoji and arrows are found after escapes are undone. A word joiner breaks them, unseen.
_PATTERNS = re.compile(r":(?=\S)|@|www(?=\.)|-(?=[->])|<(?=-)|[<>~](?==)", re.IGNORECASE)


def escape_markdown(text: str) -> str:
    r"""The text on one line, in the visitor's notation, and spelled so that Markdown leaves it be.

    >>> print(escape_markdown("![cost](x) in $"))
    !\[cost\](x) in \$
    """
    return _SYNTAX.sub(r"\\\g<0>", _PATTERNS.sub("\\g<0>\u2060", worded(" ".join(text.split()))))
