"""The fault campaign, and the proof that it can fail."""

import pytest

from edgar_sim.parallel import in_parallel
from tests.faults.campaign import failure_of
from tests.support.mutants import mutated
from tests.support.tiers import count


@pytest.mark.slow
def test_after_every_fault_he_is_right_again_within_2_s():
    failures = list(filter(None, in_parallel(failure_of, range(count(200, 10_000)))))
    assert not failures, f"{len(failures)} cases failed:\n" + "\n".join(failures[:3])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        ("play/health.py", "            self.reset()\n            if may", "            if may"),
        ("console/streams.py", "HOST_GONE_MS = 1500", "HOST_GONE_MS = 15000"),
        ("power.py", "-ms_since(self._next_poll_ms)", "250"),
    ],
)
def test_the_campaign_catches_broken_recovery(file, right, wrong):
    sources = mutated(file, right, wrong)
    assert any(failure_of(seed, sources) for seed in range(300))
