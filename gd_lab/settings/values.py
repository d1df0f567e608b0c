"""A value for every setting, and how those are read from a URL or from flags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import parse_qs, urlencode

from gd_core import Plan, Problem
from gd_core.schedules import RATES, SCHEDULES
from gd_lab.errors import InputError
from gd_lab.settings.presets import PRESETS
from gd_lab.settings.table import PLANNED, TABLE, names_in

SHORT_START = "start must be at least two numbers with commas between, like 0,0."


@dataclass(frozen=True)
class Settings:
    """What was given, over the preset's values, over the defaults."""

    given: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def _preset_over_defaults(self) -> dict[str, Any]:
        preset = dict(PRESETS[name].values) if (name := self.given.get("preset")) else {}
        # A rate given beside a preset wins, even where the preset's schedule has no use for it.
        foreign = SCHEDULES[preset["schedule"]].unused_rates if "schedule" in preset else ()
        if any(self.given.get(rate) for rate in foreign) and not self.given.get("schedule"):
            preset |= dict.fromkeys(("schedule", *RATES))
        if self.given.get("table") or self.given.get("data", "table") != "table":
            # Other data has other columns, and perhaps no classes.
            for name in ("table", "x", *["cost"] * (preset.get("cost") == "log")):
                preset.pop(name, None)
        if self.given.get("table"):
            preset["data"] = "table"
        return _DEFAULTS | preset

    def __getitem__(self, name: str) -> Any:
        return self.given[name] if name in self.given else self._preset_over_defaults[name]

    def changed(self, **values: Any) -> "Settings":
        """These settings with new values. A value equal to its default is dropped."""
        given = {**self.given, **values}
        preset = PRESETS[given["preset"]].values if given.get("preset") else {}
        usual = _DEFAULTS | preset
        if values.get("data", "table") != "table" and not values.get("table"):
            given.pop("table", None)  # other data takes a table's place
        given.pop("data" if given.get("table") else "table", None)
        if given.get("schedule") and any(given.get(rate) for rate in RATES):
            usual["schedule"] = None  # beside a rate, even the preset's own schedule says something
        return Settings({n: given[n] for n in TABLE if n in given and given[n] != usual[n]})

    def without(self, *names: str) -> "Settings":
        """These settings with some back at their defaults. The preset's other values stay."""
        if "preset" in names:
            return Settings().changed(**{n: self[n] for n in TABLE if n not in names})
        return self.changed(**{name: _DEFAULTS[name] for name in names})

    @property
    def example(self) -> str | None:
        """The preset, for as long as nothing but the view differs from it."""
        return None if self.given.keys() - {"preset", *names_in("view")} else self["preset"]

    @property
    def plan(self) -> Plan:
        """With no data to look at, an auto cost is the squared error. See `plan_for`."""
        values = {field: self[name] for name, field in PLANNED.items()}
        values["cost"] = self["cost"] or "mse"
        return Plan(**values)

    def plan_for(self, problem: Problem) -> Plan:
        """The plan, with its cost chosen. A preset's value gives way if it does not suit."""
        plan = self.plan
        if self["cost"] is None and problem.is_binary and problem.fit.variance:
            plan = replace(plan, cost="log")
        if plan.start and "start" not in self.given and len(plan.start) != problem.d:
            plan = replace(plan, start=None if any(plan.start) else (0.0,) * problem.d)
        if plan.epochs and "epochs" not in self.given:
            plan = replace(plan, epochs=max(1, min(plan.epochs, plan.most_epochs(problem))))
        return plan

    @property
    def texts(self) -> dict[str, list[str]]:
        return {name: TABLE[name].spell(value) for name, value in self.given.items()}

    @property
    def query(self) -> str:
        return urlencode(self.texts, doseq=True, safe=",;")


_DEFAULTS = {name: setting.default for name, setting in TABLE.items()}


def parse(texts: Mapping[str, Sequence[str]]) -> tuple[Settings, list[str]]:
    """The good values, and a message for each bad one. Names that are not ours are passed over."""
    values, messages = {}, []
    for name, spelled in texts.items():
        if name in TABLE and spelled:
            try:
                values[name] = TABLE[name].parse(spelled)
            except InputError as error:
                messages.append(str(error))
    settings = Settings().changed(**values)
    if is_short_start(settings, values.get("start")):
        return settings.without("start"), [*messages, SHORT_START]
    return settings, messages


def is_short_start(settings: Settings, start: tuple[float, ...] | None) -> bool:
    """Only a formula can have a θ of one number."""
    return len(start or ()) == 1 and not settings["f"]


def strictly(texts: Mapping[str, Sequence[str]]) -> Settings:
    """Like `parse`, but any bad value is an error."""
    settings, messages = parse(texts)
    if messages:
        raise InputError(" ".join(messages))
    return settings


def from_query(query: str) -> Settings:
    return strictly(parse_qs(query, keep_blank_values=True))
