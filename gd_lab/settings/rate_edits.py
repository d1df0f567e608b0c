"""What a change of the schedule, or of one of its numbers, does to the rest of the rate."""

from typing import Any

from gd_core import Plan
from gd_core.schedules import RATES, SCHEDULES
from gd_lab.settings.values import Settings

RATE = ("schedule", *RATES)


def with_rate(settings: Settings, used: Plan | None, name: str, value: Any) -> Settings:
    if name == "schedule":
        settings = settings.without(*(SCHEDULES[value].unused_rates if value else RATES))
    elif value and used:
        # What auto chose is written down, or the rest would shift under the new rate.
        rates = {rate: getattr(used, rate) for rate in RATES if rate in used.takes}
        settings = settings.changed(scale=used.scale, **(rates if name in rates else {}))
    return settings.changed(**{name: value})
