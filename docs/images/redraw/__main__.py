"""Redraw the manual's pictures and its build guide: `python -m docs.images.redraw docs/images`."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from docs.images.redraw.diagrams import diagrams
from docs.images.redraw.guide import guide_markdown
from edgar_hardware.errors import InputError
from edgar_hardware.files.output import replacing

PLOTS = {"tour.png": "run", "margin.png": "margin"}  # and the command that draws each


def main() -> None:
    parser = argparse.ArgumentParser("python -m docs.images.redraw")
    parser.add_argument("folder", type=Path, help="for the pictures; the guide goes into ../build")
    parser.add_argument("--plots", action="store_true", help="draw the commands' plots too")
    parser.add_argument("--figure", action="store_true", help="render the printed figure too")
    options = parser.parse_args()
    if options.figure and not shutil.which("rsvg-convert"):
        parser.error("--figure needs rsvg-convert; on Debian, install librsvg2-bin")
    try:
        for name, svg in diagrams().items():
            with replacing(options.folder / name) as scratch:
                scratch.write_bytes(svg.encode())
        (options.folder.parent / "build").mkdir(exist_ok=True)
        with replacing(options.folder.parent / "build/README.md") as scratch:
            scratch.write_bytes(guide_markdown().encode())
        if options.figure:
            from docs.images.redraw.pictures import pictures

            for name, picture in pictures():
                with replacing(options.folder / name) as scratch:
                    few = picture.quantize(255, kmeans=3)
                    few.save(scratch, optimize=True)
    except InputError as error:
        parser.error(str(error))
    if options.plots:
        for name, command in PLOTS.items():
            edgar = [sys.executable, "-m", "edgar_host", command]
            subprocess.run([*edgar, "--plot", str(options.folder / name)], check=True)


if __name__ == "__main__":
    main()
