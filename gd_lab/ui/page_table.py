"""The pages, and what each needs from the code that they share.

A new page is a script in `pages/`, and an entry here under the script's name. Its scene is an
entry in `server/views.py`.
"""

from dataclasses import dataclass

from gd_lab.settings import Settings


@dataclass(frozen=True)
class Page:
    name: str  # of its script, and its path in a link
    title: str
    presentable: bool = True  # it offers the Present button, and can be embedded as a picture
    shared_sidebar: bool = True  # it has the usual sidebar, with the examples and the data
    solver_controls: bool = True  # and the solver's settings, as does the bar while presenting
    has_uploader: bool = False  # it draws its own, so shared code adds no second one
    has_rate_slider: bool = False  # it draws its own, so the rate's control is only a box
    compares_runs: bool = False  # it shows the pinned runs, or every solver if none is pinned
    can_pin: bool = True  # the sidebar offers to pin its run
    takes_formula: bool = False  # it descends on `f`, and has a sidebar and settings for that
    takes_degree: bool = False  # it fits a polynomial, where other pages keep to a line
    share_note: str = ""  # how the shared link or files differ from what the page shows
    opens_on: str = ""  # the query that its bare address stands for, if not the defaults

    def in_link(self, settings: Settings) -> Settings:
        """What a link to this page must say. If its bare address is another run, name our data."""
        bare = self.opens_on and not settings.given
        return Settings({"data": settings["data"]}) if bare else settings


# In the order of the navigation bar. The first opens at the bare address.
PAGES = (
    Page("descend", "Descend", opens_on="preset=first"),
    Page("compare", "Compare", compares_runs=True),
    Page(
        "learning_rate",
        "Learning rate",
        has_rate_slider=True,
        share_note="The GIF sweeps the rates. The other files hold the whole run at this rate.",
    ),
    Page("your_data", "Your data", presentable=False, solver_controls=False, has_uploader=True),
    Page(
        "more_features", "More features", can_pin=False, takes_degree=True, opens_on="data=houses"
    ),
    Page("landscapes", "Landscapes", takes_formula=True, opens_on="preset=himmelblau"),
    Page(
        "lessons",
        "Lessons",
        shared_sidebar=False,
        solver_controls=False,
        share_note="The link opens the lesson at its question. For a link to this try, open it in "
        "the lab first.",
    ),
)
