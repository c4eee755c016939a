"""One way to drive a dragon through his console, on the model, on the chip or on a port."""

import time

from edgar_host.device.link.client import Client

QUIET = 2048
NORTH = 3300
SOUTH = 800

# The emulator on a busy machine can be a hundred times slower than a board.
WAIT_S = 180
FAULT_COUNTS = 17


class Driver:
    """A subclass is the client's port: it has `port`, `in_waiting`, `read` and `write`.

    It also has `set_sensor(counts)`. Where time is virtual, reading lets it pass.
    """

    def __init__(self, timeout_s):
        self.client = Client(self, timeout_s)

    def status(self):
        return self.client.ask("status").fields

    def read_until(self, ending):
        """What he says, up to `ending` at least."""
        heard, deadline = b"", time.monotonic() + WAIT_S
        while ending not in heard:
            assert time.monotonic() < deadline, f"{ending} did not come within {WAIT_S} s"
            heard += self.read(1)
        return heard

    def roar(self):
        """Flame and piezo are both on afterwards."""
        self.set_sensor(NORTH)
        self.client.ask("sound")
        deadline = time.monotonic() + WAIT_S
        while "0" in map(self.status().get, ("flame_duty", "sound_duty")):
            assert time.monotonic() < deadline, "he does not roar"

    def restart_with(self, fault):
        """Until his next reset, a sample of FAULT_COUNTS evaluates the expression `fault`."""
        self.client.interrupt()
        self.write(
            "from edgar_firmware import app; from edgar_firmware.play.detector import Detector; "
            "sense = Detector.feed; Detector.feed = "
            f"lambda d, counts: counts == {FAULT_COUNTS} and {fault} or sense(d, counts); "
            "app.run()\r".encode()
        )
        self.read_until(b"app.run()\r\n")
        self.client.ask("id")

    def high_pins_at_repl(self, after_ms):
        """Read from the registers, since a new PWM object reports 0 whatever its pin does."""
        said = self.client.run_at_repl(
            f"import time; time.sleep_ms({after_ms}); from edgar_firmware.board import pin_steps; "
            "print('high', *[n for n in range(30) if pin_steps(n, 0) and pin_steps(n, 1)])"
        )
        return set(map(int, said.partition("\nhigh")[2].partition("\n")[0].split()))
