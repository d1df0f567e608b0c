"""What `gd-lab run --f` prints. Its JSON has a fit's keys, with null for those that need data."""

from typing import Any, get_args

from gd_core.landscape.endings import Kind
from gd_lab.runs.landscape import Landscape
from gd_lab.settings import Settings
from gd_lab.settings.formula_edits import MAY_BE_OWN
from gd_lab.text import landscape as words
from gd_lab.text.summary import as_flag

_OF_DATA = (
    "terms r2 rmse accuracy exact_theta exact_cost rows_used rows_skipped eta_limit condition"
)


def as_json(settings: Settings, shown: Landscape) -> dict[str, Any]:
    run = shown.own
    used = {"f": settings["f"]} | {name: getattr(run.plan, name) for name in (*MAY_BE_OWN, "start")}
    used["window"] = shown.terrain.ends
    return dict.fromkeys(_OF_DATA.split()) | {
        "theta": run.theta.tolist(),
        "cost": run.cost,
        "outcome": run.record.outcome,
        "ended_at": run.ending if run.ending in get_args(Kind) else None,
        "steps": run.steps,
        "advice": [],
        "notes": ["".join(words.verdict(shown)), *words.notes(shown)],
        "settings": {name: as_flag(name, used[name]) for name in used if used[name] is not None},
    }


def as_text(shown: Landscape) -> str:
    run = shown.own
    end = f"  end      {words.place(run.theta, 10)}, f = {run.cost:.10g}"
    return "\n\n".join(["".join(words.verdict(shown)), end, *words.notes(shown)])
