"""How dates, times and words were turned into the numbers that θ refers to."""

from gd_lab.feature import Feature
from gd_lab.runs.study import Study
from gd_lab.text.names import short

LISTED = 3  # columns of each kind


def how_counted(study: Study) -> list[str]:
    columns = (*study.features, study.target)
    times = [each for each in columns if each.kind == "time"]
    categories = [each for each in columns if each.kind == "category"]
    said = ["Dates count as days since 1970-01-01."] * any(each.kind == "date" for each in columns)
    said += [_time(each) for each in times[:LISTED]]
    if categories:
        firsts = (f"{short(each.name)} = {short(each.values[0])}" for each in categories[:LISTED])
        more = ", and the first value of each other" * (len(categories) > LISTED)
        said.append(f"Categories count as 0 or 1, against {' and '.join(firsts)}{more}.")
    return said


def _time(time: Feature) -> str:
    unit = time.unit or "units of its first field"
    return f"{short(time.name)} counts in {unit}: {time.show(1.5)} is 1.5."
