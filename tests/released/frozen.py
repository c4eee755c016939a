"""Read what was frozen from a release. Those files are never regenerated."""

import json
from pathlib import Path
from zipfile import ZipFile

LATEST = Path(__file__).with_name("c97c18b")


def frozen(release, name):
    return json.loads((Path(__file__).with_name(release) / f"{name}.json").read_text())


def released_firmware(folder):
    """Unpack the latest release's firmware into `folder`, which then serves as `firmware=`."""
    with ZipFile(LATEST / "firmware.zip") as archive:
        archive.extractall(folder)
    return folder


def assert_keeps_keys(old, new):
    if isinstance(old, dict):
        assert old.keys() <= new.keys()
        for key in old:
            assert_keeps_keys(old[key], new[key])
    elif isinstance(old, list):
        assert isinstance(new, list)
        for pair in zip(old[:1], new, strict=False):
            assert_keeps_keys(*pair)
    elif old is not None and new is not None:
        assert type(new) is type(old)
