"""Why a run did not converge: the causes, their sentences, and fixes that have been tried."""
