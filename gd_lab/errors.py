"""The errors that are worded for people."""


class InputError(Exception):
    """What the user gave cannot be used. The message is plain text, and names the cause."""


class NoFormula(InputError):
    """SVD was asked for an optimum that only descent can find."""


class NeedsLandscapes(InputError):
    """A page that fits data was given a formula."""


class UnsupportedLibrary(Exception):
    """An installed library lacks something undocumented that the lab relies on."""

    def __init__(self, library: str, missing: list[str]) -> None:
        super().__init__(
            f"The lab relies on what it cannot find in {library}: {'; '.join(missing)}. "
            "Install the versions in the lab's requirements.txt."
        )
