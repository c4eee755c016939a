"""Learning the thresholds. It is loaded only for a lesson, and so may allocate."""
