"""An experiment as a file to take away: a page that plays it, a script, or a table of its steps."""

from pathlib import Path

from gd_lab.errors import InputError
from gd_lab.export import formula_files
from gd_lab.export.csv_files import steps_csv
from gd_lab.export.html_page import as_page, landscape_page
from gd_lab.export.race_page import Race, race_page
from gd_lab.export.script import as_script, needs_sheet
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.landscape import Landscape, Shown
from gd_lab.settings import Settings

__all__ = ["FORMATS", "Race", "files", "needs_sheet", "save"]

FORMATS = (".html", ".py", ".csv")
USUAL_VIEW = Settings()


def files(shown: Shown | Race, name: str, view: Settings = USUAL_VIEW) -> dict[str, bytes]:
    """File name -> content, by the extension of `name`. A script may have its data beside it."""
    match Path(name).suffix.lower(), shown:
        case ".html", Experiment() as experiment:
            return {name: as_page(experiment, view)}
        case ".py", Experiment() as experiment:
            return as_script([experiment], name)
        case ".csv", Experiment() as experiment:
            return {name: steps_csv([experiment])}
        case ".html", Race() as race:
            return {name: race_page(race, view)}
        case ".py", Race(runs=racing):
            return as_script(racing, name)
        case ".csv", Race(runs=racing):
            return {name: steps_csv(racing, numbered=True)}
        case ".html", Landscape() as landscape:
            return {name: landscape_page(landscape, view)}
        case ".py", Landscape(runs=runs):
            return {name: formula_files.as_script(runs)}
        case ".csv", Landscape(runs=runs):
            return {name: formula_files.steps_csv(runs)}
    raise InputError(f"An export's name must end in one of {', '.join(FORMATS)}, unlike “{name}”.")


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
