"""Costs that are bowls, but not perfect ones: log loss, absolute error, and any with a lasso.

No formula gives their bottom, so `optimum` finds it numerically. `basin` has their shape.
"""
