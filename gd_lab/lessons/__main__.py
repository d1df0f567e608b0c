"""`python -m gd_lab.lessons` runs every lesson, and prints what is wrong with any."""

import sys

import click

from gd_lab.lessons import load
from gd_lab.lessons.checking import faults

if __name__ == "__main__":
    lessons, messages = load()
    messages += [f"{name}.toml: {fault}" for name in lessons for fault in faults(lessons[name])]
    report = "\n".join(messages) or f"All {len(lessons)} lessons hold."
    click.echo(report.encode())  # as UTF-8, because a Windows code page has no η
    sys.exit(bool(messages))
