"""Check the θ that a student's own code gave, by making each classic mistake. See `check.py`."""
