"""The route that builds an export when it is asked for, and answers with it.

Streamlit's own download button leaves the file in a store that other visitors' reruns sweep. Here
nothing is stored, so nothing can be lost. An offer's secret goes only to its visitor's page, and
comes back in a header, which no log or history keeps.
"""

import io
import secrets
import threading
import weakref
import zipfile
from dataclasses import dataclass, field
from functools import partial

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from gd_lab import export
from gd_lab.errors import InputError
from gd_lab.runs.landscape import Landscape, Shown
from gd_lab.server import jobs, memory
from gd_lab.settings import Settings

CSV_CELLS = 12_000_000  # a download is held in the server's memory
NUMBERS_A_SECOND = 2_000_000  # roughly, that an export writes
TOO_MANY_STEPS = "This run has too many steps to download. `gd-lab run --export` can."
TOO_LONG_A_RACE = (
    "This race has too many steps to download. `gd-lab run --export` can save each run."
)

_offers: weakref.WeakValueDictionary[str, "Offer"] = weakref.WeakValueDictionary()
_THREADS = CapacityLimiter(200)  # of their own, so that a queue of downloads holds up no route


@dataclass(eq=False)
class Offer:
    """A run that one visitor may download, for as long as their page holds on to this."""

    run: Shown | export.Race
    view: Settings
    secret: str = field(default_factory=secrets.token_urlsafe)
    building: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        _offers[self.secret] = self

    def cells(self, suffix: str) -> int:
        """In the table of steps, if this kind of file has one."""
        runs = self.run.runs if isinstance(self.run, Landscape | export.Race) else [self.run]
        return sum(run.steps for run in runs) * (self.run.problem.d + 4) * (suffix == ".csv")

    def refusal(self, suffix: str) -> str:
        """Why this kind of file is not on offer. Empty if it is."""
        if self.cells(suffix) <= CSV_CELLS:
            return ""
        return TOO_LONG_A_RACE if isinstance(self.run, export.Race) else TOO_MANY_STEPS

    def content(self, suffix: str) -> bytes:
        """The file, or a zip of it and its data."""
        if refusal := self.refusal(suffix):
            raise InputError(refusal)
        numbers = self.cells(suffix) + self.run.problem.m * self.run.problem.d
        job = partial(export.files, self.run, f"descent{suffix}", self.view)
        with self.building, memory.room_for(numbers, lambda: None):
            files = jobs.run_in_subprocess(job, seconds=numbers / NUMBERS_A_SECOND)
        if len(files) == 1:
            return files.popitem()[1]
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for member, content in files.items():
                archive.writestr(member, content)
        return packed.getvalue()


async def download(request: Request) -> Response:
    """A refusal is a sentence in plain text, for the page to show."""
    headers = {"Cache-Control": "no-store"}
    if not (offer := _offers.get(request.headers.get("x-offer", ""))):
        gone = "The server no longer has this run. Close Share, and open it again."
        return PlainTextResponse(gone, 404, headers)
    if offer.building.locked():
        return PlainTextResponse("Your last download is still being made.", 429, headers)
    try:
        suffix = f".{request.path_params['kind']}"
        content = await to_thread.run_sync(offer.content, suffix, limiter=_THREADS)
    except InputError as error:
        return PlainTextResponse(str(error), 422, headers)
    return Response(content, headers=headers, media_type="application/octet-stream")
