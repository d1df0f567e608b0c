"""An experiment as a file to take away: a page that plays it, a script, or a table of its steps."""

from pathlib import Path

from gd_lab.errors import InputError
from gd_lab.export import formula_files
from gd_lab.export.csv_files import steps_csv
from gd_lab.export.html_page import as_page, landscape_page
from gd_lab.export.race_page import Race, race_page
from gd_lab.export.script import as_script, needs_sheet
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.landscape import Landscape, Shown, study_of
from gd_lab.settings import Settings
from gd_lab.text.notation import Notation

__all__ = ["FORMATS", "Race", "files", "needs_sheet", "save"]

FORMATS = (".html", ".py", ".csv")
USUAL_VIEW = Settings()


def files(shown: Shown | Race, name: str, view: Settings = USUAL_VIEW) -> dict[str, bytes]:
    """File name -> content, by the extension of `name`. A script may have its data beside it."""
    runs = [shown] if isinstance(shown, Experiment) else shown.runs
    notation = Notation.of(view, study_of(runs[0]), mixed=isinstance(shown, Race))
    match Path(name).suffix.lower():
        case ".html":
            return {name: _page(shown, view, notation)}
        case ".py":
            made = _script(shown, name)
            return made | {name: notation.code(made[name].decode()).encode()}
        case ".csv":
            head, _, rows = _table(shown).partition(b"\n")
            head = ",".join(map(notation.heading, head.decode().split(","))).encode()
            return {name: b"\n".join([head, rows])}
    raise InputError(f"An export's name must end in one of {', '.join(FORMATS)}, unlike “{name}”.")


def _page(shown: Shown | Race, view: Settings, notation: Notation) -> bytes:
    if isinstance(shown, Race):
        return race_page(shown, view, notation)
    if isinstance(shown, Landscape):
        return landscape_page(shown, view, notation)
    return as_page(shown, view, notation)


def _script(shown: Shown | Race, name: str) -> dict[str, bytes]:
    if isinstance(shown, Landscape):
        return {name: formula_files.as_script(shown.runs)}
    return as_script(shown.runs if isinstance(shown, Race) else [shown], name)


def _table(shown: Shown | Race) -> bytes:
    if isinstance(shown, Landscape):
        return formula_files.steps_csv(shown.runs)
    return steps_csv(shown.runs, numbered=True) if isinstance(shown, Race) else steps_csv([shown])


def save(shown: Shown, path: Path, keep: Path | None = None, view: Settings = USUAL_VIEW) -> None:
    """Write the export, or nothing: it replaces neither `keep` nor a file that was not named."""
    contents = files(shown, path.name, view)
    made = {path.with_name(name): content for name, content in contents.items()}
    for target in filter(Path.exists, made):
        if keep and keep.exists() and target.samefile(keep):
            raise InputError(f"The export would overwrite the input, {keep}. Choose another name.")
        if target != path and target.read_bytes() != made[target]:
            raise InputError(
                f"The script's data would overwrite {target}. Remove it, or choose another name."
            )
    for target, content in made.items():
        target.write_bytes(content)
