"""The fault campaign, and the proof that it can fail."""

import pytest

from edgar_sim.parallel import in_parallel
from tests.faults.campaign import failure_of
from tests.support.forks import forked_sources
from tests.support.mutants import NEVER_RECOVERS, stale_in_sleep
from tests.support.tiers import count


@pytest.mark.slow
def test_after_every_fault_he_is_right_again_within_2_s():
    failures = list(filter(None, in_parallel(failure_of, range(count(200, 10_000)))))
    assert not failures, f"{len(failures)} cases failed:\n" + "\n".join(failures[:3])


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault", [NEVER_RECOVERS, stale_in_sleep(2500)], ids=["never recovers", "wakes late"]
)
def test_the_campaign_catches_broken_recovery(fault):
    sources = forked_sources(fault)
    assert any(failure_of(seed, sources) for seed in range(300))
