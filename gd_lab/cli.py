"""The `gd-lab` command. Slow imports wait until a command needs them."""

import io
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gd_lab.errors import InputError, UnsupportedLibrary
from gd_lab.runs.experiment import experiment_on
from gd_lab.runs.homework.check import check, left_to_auto
from gd_lab.runs.landscape import Shown, landscape_of, study_of
from gd_lab.runs.study import prepare
from gd_lab.settings import TABLE, Setting, Settings, names_in, strictly
from gd_lab.text import formula_summary, summary
from gd_lab.text.homework.report import report
from gd_lab.text.notation import Notation

if TYPE_CHECKING:
    from gd_lab.files import Table

# For an exported page.
EXPORTED_VIEW = ("lines", "equal", "surface", "linear", "across", "up", "field", "window")
FLAGS = (*names_in("data", "file", "run"), "mine", "notation", *EXPORTED_VIEW)


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The port to listen on.  [default: 8501]"
)
@click.option(
    "--host", help="The address to listen on; 0.0.0.0 lets others in.  [default: 127.0.0.1]"
)
@click.pass_context
def lab(context: click.Context, port: int | None, host: str | None) -> None:
    """See gradient descent work. Without a command, serve the app."""
    if context.invoked_subcommand:
        return
    from gd_lab.server import streamlit_internals

    package = Path(__file__).parent
    site = package / "site" if (package / "site").is_dir() else package.parent  # wheel or checkout
    options = {"server.port": port, "server.address": host}
    # The address that is printed and opened. Share's QR code takes it, so phones must reach it.
    if host in ("0.0.0.0", "::"):
        options["browser.serverAddress"] = streamlit_internals.local_network_address()
    elif host:
        options["browser.serverAddress"] = f"[{host}]" if ":" in host else host
    flags = [f"--{name}={value}" for name, value in options.items() if value]
    streamlit_internals.serve(site / "app.py", flags)


def _option(setting: Setting) -> click.Option:
    default = ", ".join(setting.spell(setting.default))
    repeat = " May be repeated." if setting.most > 1 else ""
    takes = "" if setting.name in ("sheet", "x", "y", "encoding") else f" Takes {setting.allowed}."
    return click.Option(
        [f"--{setting.name.replace('_', '-')}"],
        multiple=True,
        metavar="VALUE",
        help=setting.help + takes + repeat + (f"  [default: {default}]" if default else ""),
    )


@lab.command(params=[_option(TABLE[name]) for name in FLAGS])
@click.option("--file", type=Path, help="A CSV, text table or workbook to fit.")
@click.option("--export", type=Path, help="Also write the run to a .html, .py or .csv file.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def run(file: Path | None, export: Path | None, as_json: bool, **texts: tuple[str, ...]) -> None:
    """Run one experiment, and print how it ended.

    A diverged run exits with 0. Bad input exits with 2.
    """
    settings = strictly(texts)
    if file and texts["table"]:
        raise InputError("Give --file or --table, not both.")
    if settings["f"] and (file or texts["table"] or texts["data"]):
        raise InputError("Give --f or data, not both.")
    if settings["f"] and settings["mine"]:
        raise InputError("--mine checks a fit to data, so it cannot be given with --f.")
    table = _read(file, settings) if file else None
    if table is not None:
        settings = settings.changed(data="file", sheet=table.sheet)
    shown: Shown
    if settings["f"]:
        shown = landscape_of(settings)
        facts, text = formula_summary.as_json(settings, shown), formula_summary.as_text(shown)
    else:
        shown = experiment_on(prepare(settings, table), settings)
        facts, text = summary.as_json(settings, shown), summary.as_text(settings, shown)
        if mine := settings["mine"]:
            checked = check(shown.study.problem, shown.record, mine, left_to_auto(settings, shown))
            said = report(shown, checked).as_text
            facts["mine"], text = {"verdict": checked.verdict, "text": said}, f"{text}\n\n{said}"
    if export:
        from gd_lab.export import save

        save(shown, export, keep=file, view=settings)
    if file:
        facts["settings"]["file"] = str(file)
    notation = Notation.of(settings, study_of(shown))
    click.echo(json.dumps(facts, allow_nan=False) if as_json else notation(text))


def _read(file: Path, settings: Settings) -> "Table":
    from gd_lab import files

    with file.open("rb") as source:
        data = source.read(files.MAX_BYTES + 1)
    return files.read(data, settings["sheet"], settings["encoding"], settings["turn"])


def main() -> None:
    """Bad input ends in one line on standard error, and exit code 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows could not take θ
    try:
        lab(prog_name="gd-lab", standalone_mode=False)
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        _refuse(error.format_message())
    except InputError as error:
        _refuse(str(error))
    except UnsupportedLibrary as error:
        sys.exit(f"gd-lab: {error}")
    except OSError as error:
        _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _refuse(message: str) -> None:
    click.echo(f"gd-lab: {message}", err=True)
    sys.exit(2)
