"""Numbers and runs put into words, with no markup."""
