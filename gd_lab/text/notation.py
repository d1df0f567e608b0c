"""The letters of another course. All text is written once, in θ and η, and is put into w, b and α
on its way out. Numbers stay as they are, and in their order: θ is (b, w)."""

import io
import re
import tokenize
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Self

from gd_lab.runs.study import Study
from gd_lab.settings import Settings
from gd_lab.text.symbols import lowered

Rules = tuple[tuple[str, str], ...]  # a pattern, and what replaces it

_ALONE = r"(?<![^\W\d])"  # so that Greek words are left as they are
_LETTERS: Rules = (
    (r"θ₀ \+ θ₁·(\w)( \+ …)?", r"w₁·\1\2 + b"),
    (r"θ·x", "w·x + b"),
    (rf"{_ALONE}θ[₀0](?![\d₀-₉])", "b"),
    (rf"{_ALONE}θ(?=[\d₀-₉])", "w"),
    (rf"{_ALONE}θ(?!\w)", "(b, w)"),
    (rf"{_ALONE}η(?!\w)", "α"),
    (r"^cost$|(?<=: )cost$", "J"),
    (r"\b([Tt]he (?:penalised |least possible )?cost)\b", r"\1 J"),
    (r"(?<=cost J) (?=\(1/)", " = "),
    # A step that is counted is an iteration. One that is described is still a step.
    (r"(?<=\d )step(?=s?\b)|\bstep(?= \d|$| \(log)|^step(?=s$)", "iteration"),
    (r"(?:(?<=\b[Bb]y )|(?<=^Linear ))step(?=s\b)", "iteration"),
    (r"^Step(?= \d|s$)", "Iteration"),
)
# A flag or a keyword keeps its name.
_EPOCHS: Rules = ((r"(?<!--)\bepoch(?!s=)", "iteration"), (r"\bEpoch", "Iteration"))
_IN_CODE = {"theta": "bw", "eta": "alpha", '"theta ="': '"b, w ="', '"cost ="': '"J ="'}


@dataclass(frozen=True)
class Notation:
    """With no rules, it is the lab's own."""

    rules: Rules = ()
    several: bool = False  # there is more than one w, so each has its number

    @classmethod
    def of(
        cls, settings: Settings, study: Study | None, mixed: bool = False, names: Iterable[str] = ()
    ) -> Self:
        """A rule is left out if it would change a name or a value of the study, or one of `names`.

        An epoch is an iteration only in batch descent, and not where solvers are `mixed`.
        """
        if settings["notation"] != "wb":
            return cls()
        rules = _LETTERS + _EPOCHS * (settings["solver"] == "batch" and not mixed)
        columns = (*study.features, study.target) if study else ()
        theirs = [*names, *(text for each in columns for text in (each.name, *each.values))]
        safe = (rule for rule in rules if not any(map(_compiled(rule[0]).search, theirs)))
        several = bool(study and study.problem.d > 2) or any("w₁" in text for text in theirs)
        return cls(tuple(safe), several)

    def __call__(self, text: str) -> str:
        """
        >>> Notation(_LETTERS)("In 3 steps at η = 0.1, θ₁ goes from 0 to 2.")
        'In 3 iterations at α = 0.1, w goes from 0 to 2.'
        """
        if not self.rules:
            return text
        text = re.sub(r"(?<=θ)\d+", lambda index: lowered(index[0]), text)
        for pattern, replacement in self.rules:
            text = _compiled(pattern).sub(replacement, text)
        has_more = self.several or re.search("w[₂-₉]", text)
        return text if has_more else re.sub("w₁(?![₀-₉])", "w", text)

    def code(self, source: str) -> str:
        """Python, with other names for its variables. Text that it computes with stays as it is."""
        if not self.rules:
            return source
        starts = [0, *accumulate(map(len, io.StringIO(source)))]  # of each line
        for token in reversed([*tokenize.generate_tokens(io.StringIO(source).readline)]):
            is_prose = token.string.startswith(("#", '"""'))
            text = self(token.string) if is_prose else _IN_CODE.get(token.string, token.string)
            at = starts[token.start[0] - 1] + token.start[1]
            if text != token.string:
                source = source[:at] + text + source[at + len(token.string) :]
        return source

    def heading(self, name: str) -> str:
        """That of a column in an exported table.

        >>> [*map(Notation(_LETTERS).heading, ["step", "theta0", "theta1", "held_out_cost"])]
        ['iteration', 'b', 'w', 'held_out_J']
        """
        if not self.rules:
            return name
        if name.startswith("theta"):
            return "b" if name == "theta0" else "w" + name[5:] * self.several
        return {"step": "iteration", "eta": "alpha"}.get(name, name.replace("cost", "J"))


OURS = Notation()
_compiled = cache(re.compile)
