"""Numbers and runs put into words, as plain text."""
