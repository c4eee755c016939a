"""Learning the zero and the thresholds. A lesson is not play, so it may allocate."""
