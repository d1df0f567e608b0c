"""What "Check my code" says. `report.py` puts the parts together."""
