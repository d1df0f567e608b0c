"""What is known only for least squares, whose cost is a perfect bowl.

`exact` finds the bottom, `bowl` has the shape, `forecast` says how a descent on it will go, and
`scan` takes its steps many at a time. No run needs any of this: `descent.loop` defines them all.
"""
