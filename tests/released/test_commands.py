"""The latest release's JSON keys, and the replies that its tools rely on, are still given."""

import pytest

from edgar_host.device.link.protocol import parse_reply
from edgar_sim import Dragon
from tests.released.frozen import LATEST, assert_keeps_keys, frozen
from tests.support.cli import edgar_json
from tests.support.dragons import switch_on
from tests.support.workbench import served_model

OUTPUTS = frozen(LATEST.name, "outputs")
NEW_DEFAULTS = {"volume": 80}  # see CHANGELOG.md
# These depend on the build, or on the millisecond in which a request is answered.
VARYING = {"build", "ticks_ms", "flame_duty", "sound_duty", "queued", "room", "more"}
VARYING |= {"gap_us", "gap_at_ms", "flame_us", "flame_at_ms"}


@pytest.mark.slow
@pytest.mark.parametrize(  # the tests of `edgar body` check its keys, since it is slow
    "command", [each for each in OUTPUTS if each.split()[0] not in ("settings", "body")]
)
def test_a_command_gives_the_same_keys_and_verdict(command):
    old = OUTPUTS[command]
    (new,) = edgar_json(*command.split(), cwd=LATEST, exits=1 - old.get("ok", True))
    assert_keeps_keys(old, new)


def test_the_default_settings_are_the_same():
    with served_model() as port:
        (settings,) = edgar_json("settings", "--port", port)
    assert (OUTPUTS["settings"] | NEW_DEFAULTS).items() <= settings.items()


def documented(command, reply):
    """What the protocol's page promises of this reply."""
    if reply.ok and command == "samples":
        return {"dropped": reply.text("dropped"), "values": set(reply.samples())}
    parts = {"ok": reply.ok, "number": reply.number}
    parts |= {key: key in VARYING or value for key, value in reply.fields.items()}
    if command == "help":
        parts |= dict.fromkeys(reply.words, True)
    if command == "pins":
        parts |= {gpio: duty > 0 for gpio, duty in reply.pin_duties().items() if gpio != 18}
    if command == "events":
        parts["events"] = [event.name for event in reply.events() if event.value is None]
        parts |= {event.name: True for event in reply.events() if event.name == "flame_duty"}
    return parts


def test_the_released_tools_requests_get_their_documented_replies():
    """The transcript is of settings, doctor, monitor, a run on a port, and each refusal."""
    dragon, request, compared = switch_on(Dragon(usb_power=True)), "", 0
    for line in (LATEST / "transcript.txt").read_text().splitlines():
        kind, _, text = line.partition(" ")
        if kind == "wait":
            dragon.wait(int(text))
        elif kind == ">":
            request = text
            dragon.serial.write(f"{request}\r".encode())
        else:
            text = text.replace("ok volume=60", f"ok volume={NEW_DEFAULTS['volume']}")
            replies = text.encode(), dragon.serial.read_until(b"\r\n")[:-2]
            old, new = (documented(request.split()[1], parse_reply(each)) for each in replies)
            assert {key: new.get(key) for key in old} == old, request
            compared += 1
    assert compared > 70
