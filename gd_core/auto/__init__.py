"""Auto: a `Plan` may leave settings open, and `tune` chooses them, by formula or by trial."""
