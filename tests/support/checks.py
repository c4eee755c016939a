"""`edgar check` in this process."""

from edgar_hardware.firmware import load_firmware
from edgar_host.testing.check.bench import Bench
from edgar_host.testing.check.suite import CHECKS, run_checks
from edgar_host.testing.targets.kinds import choose_target
from tests.support.runtime import runtime_path


def checked(firmware=None, *only, target="model", **keys):
    """The results, each as soon as it is known. With `only`, of `start` and those checks."""
    checks = [check for check in CHECKS if not only or check.name in ("start", *only)]
    runtime = runtime_path() if target == "chip" else None
    with choose_target(target, runtime).connect() as connection:
        yield from run_checks(Bench(connection, load_firmware(firmware), keys), checks)


def failed_checks(*arguments, **options):
    return (result for result in checked(*arguments, **options) if result.verdict == "failed")


def assert_passes(*arguments, **options):
    assert [f"{each.name}: {each.message}" for each in failed_checks(*arguments, **options)] == []
