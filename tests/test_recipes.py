"""A new rule and a new schedule are each one function and one entry, and then work everywhere.

They are added to a copy of the source. The checks in `with_recipes.py` then run on that copy, in
a process of their own, so that whatever the lab builds from its tables at import sees them too.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

RULE = '''

def soft_sign(g: Floats, v: Floats, s: Floats, t: int, beta: float) -> Move:
    """Momentum, squashed so that no step is longer than η."""
    v = beta * v + g
    return v / (1 + np.abs(v)), v, s


RULES["soft_sign"] = Entry("Soft sign", soft_sign)
'''
SCHEDULE = '''

def halving(eta: float, t1: float) -> Schedule:
    """η(t) = η · 0.5^(t / t1)."""
    return lambda t: eta * 0.5 ** (t / t1)


SCHEDULES["halving"] = Entry("Halving", halving, "{eta} · 0.5^(t / {t1})")
'''


def test_a_new_rule_and_a_new_schedule_work_in_the_command_the_pages_and_the_exports(tmp_path):
    for folder in ("gd_core", "gd_lab", "pages", "tests", ".streamlit"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("app.py", "pyproject.toml"):
        shutil.copy(ROOT / file, tmp_path)
    for module, addition in (("rules.py", RULE), ("schedules.py", SCHEDULE)):
        with (tmp_path / "gd_core" / module).open("a", encoding="utf-8") as source:
            source.write(addition)

    checks = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--tb=short", "tests/with_recipes.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert checks.returncode == 0, checks.stdout + checks.stderr
