"""What `data` can name: built-in data, the visitor's file, a link's table, or a class file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BUILT_IN = {
    "line": "Line",
    "insurance": "Insurance",
    "outlier": "Outlier",
    "far": "Years",
    "curve": "Curve",
    "houses": "Houses",
    "exam": "Exam",
    "classes": "Two classes",
}
TITLES = BUILT_IN | {"file": "Your file", "table": "From the link"}
# A folder may hold notes and lessons too, and no link should reach those.
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".arff", ".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class Folder:
    files: Mapping[str, Path]  # by name, in order
    fault: str | None = None  # why it could not be listed


def class_folder() -> Folder:
    """The folder that GD_LAB_DATA names, as it was when it was first looked at."""
    return _listed(os.environ.get("GD_LAB_DATA", ""))


@cache
def _listed(name: str) -> Folder:
    if not name:
        return Folder({})
    folder = Path(name).expanduser().resolve()
    try:
        files = {
            path.name: path
            for path in sorted(folder.iterdir(), key=lambda path: path.name.casefold())
            if path.suffix.lower() in SUFFIXES
            and not path.name.startswith((".", "~$"))  # hidden files, and Excel's locks
            and path.is_file()
            and path.resolve().is_relative_to(folder)
        }
    except OSError as error:
        return Folder({}, f"GD_LAB_DATA must name a folder of data files: {error.strerror}.")
    return Folder(files)


class DataName:
    """The value type of `data`. A name is only ever looked up in a list, never made into a path."""

    @property
    def titles(self) -> dict[str, str]:
        return TITLES | {name: name for name in class_folder().files}

    @property
    def allowed(self) -> str:
        files = ", or the name of one of the class's files" if class_folder().files else ""
        return f"one of {', '.join(BUILT_IN)}, file{files}"

    def parse(self, text: str) -> str:
        files, name = class_folder().files, text.strip().casefold()
        if name in TITLES:
            return name
        if text in files:
            return text
        # Case and suffix may be left out, where that leaves one file.
        (found,) = (f for f in files if name in (f.casefold(), Path(f).stem.casefold()))
        return found

    def spell(self, value: str) -> str:
        return value
