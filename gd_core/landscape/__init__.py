"""A typed formula in x, or in x and y, as an objective.

`parsing` turns its text into a tree, `calculus` differentiates and evaluates trees, and `formula`
is the objective. It may have many minima, so `endings` finds out where a run has ended, and
`trial` chooses a rate. The text is only ever data: nothing here gives it to Python to run.
"""
