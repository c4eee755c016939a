"""Choose the plates' arrangement for a round."""

import random

from edgar_sim.cave.layout import Arrangement, Cave


def draw_arrangement(
    cave: Cave, rng: random.Random, previous: Arrangement | None = None
) -> Arrangement:
    """Any arrangement; for another round, one in which other fields burn than in `previous`."""
    choices = cave.arrangements()
    rng.shuffle(choices)
    burned = previous and cave.burning(previous)
    # A fully symmetric cave has one pattern only.
    return next((choice for choice in choices if cave.burning(choice) != burned), choices[0])
