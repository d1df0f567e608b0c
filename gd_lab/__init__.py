"""The application around `gd_core`: settings, files, scenes, pages and the command.

In a notebook, `gd_lab.show(x, y)` plays a descent in the cell's output.
"""

from typing import TYPE_CHECKING

__all__ = ["show"]

if TYPE_CHECKING:
    from gd_lab.notebook import show
else:
    # Every part of the lab imports this package first, so `show` is loaded only when asked for.
    def __getattr__(name: str) -> object:
        if name != "show":
            raise AttributeError(f"module 'gd_lab' has no attribute '{name}'")
        from gd_lab.notebook import show

        return show

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
