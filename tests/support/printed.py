"""Measure a printed kit as its maker would: join the sheets by their marks, then use a ruler."""

import math
import re
from dataclasses import dataclass
from functools import cache
from io import BytesIO

import pdfplumber

MM_PER_POINT = 25.4 / 72
MARK_MM = 3


@dataclass(frozen=True)
class Outline:
    """A path on paper by its extent, in millimetres with y down."""

    x: float
    y: float
    width: float
    height: float
    fill: object
    round: bool

    @property
    def at(self):
        return self.x, self.y

    def measures(self, width, height=None):
        return abs(self.width - width) < 0.05 and abs(self.height - (height or width)) < 0.05

    def holds(self, point):
        x, y = point
        return abs(x - self.x) < self.width / 2 + 0.01 and abs(y - self.y) < self.height / 2 + 0.01

    def moved(self, x, y):
        return Outline(self.x + x, self.y + y, self.width, self.height, self.fill, self.round)


@dataclass(frozen=True)
class Joined:
    """A part glued together. Its outlines are placed from its centre."""

    width: float
    height: float
    outlines: list
    sheets: list  # the outline of each

    def discs(self, diameter):
        """Their centres as a cave gives them, with y up. One on a seam counts once."""
        centres = []
        for outline in self.outlines:
            at = (outline.x, -outline.y)
            is_new = all(math.dist(at, other) > 0.05 for other in centres)
            if outline.round and outline.measures(diameter) and is_new:
                centres.append(at)
        return centres


class Printout:
    def __init__(self, data):
        self.pdf = pdfplumber.open(BytesIO(data))
        self.titles = [entry[1] for entry in self.pdf.doc.get_outlines()]
        self.joined = cache(self._join)

    def page(self, title):
        return self.pdf.pages[self.titles.index(title)]

    def sheets(self, part):
        return [self.page(title) for title in self.titles if title.startswith(f"{part}, sheet")]

    def _join(self, part):
        """Each sheet goes where its numbered marks meet those of the sheets before it."""
        laid_marks, frames, found = {}, [], []
        for page in self.sheets(part):
            drawn = outlines(page)
            frame = _frame(drawn)
            marks = _marks(page, drawn, frame)
            shifts = [
                (laid_marks[number][0] - x, laid_marks[number][1] - y)
                for number, (x, y) in marks.items()
                if number in laid_marks
            ]
            assert len(shifts) >= 2 or not frames, "a sheet has too few marks to be placed"
            shift = shifts[0] if shifts else (0, 0)
            assert all(math.dist(shift, other) < 0.05 for other in shifts), "marks disagree"
            laid_marks |= {number: (x + shift[0], y + shift[1]) for number, (x, y) in marks.items()}
            frames.append(frame.moved(*shift))
            found += [outline.moved(*shift) for outline in drawn if frame.holds(outline.at)]
        left, top = frames[0].x - frames[0].width / 2, frames[0].y - frames[0].height / 2
        width = frames[-1].x + frames[-1].width / 2 - left
        height = frames[-1].y + frames[-1].height / 2 - top
        covered = sum(frame.width * frame.height for frame in frames)
        assert math.isclose(covered, width * height, rel_tol=1e-3), "the sheets leave a gap"
        to_centre = (-left - width / 2, -top - height / 2)
        return Joined(width, height, *([o.moved(*to_centre) for o in os] for os in (found, frames)))


def outlines(page):
    return [
        Outline(
            *_centre(path),
            path["width"] * MM_PER_POINT,
            path["height"] * MM_PER_POINT,
            path["non_stroking_color"] if path["fill"] else None,
            "".join(step[0] for step in path["path"]) == "mcccch",
        )
        for path in (*page.curves, *page.rects, *page.lines)
    ]


def words(page):
    """All lettering in the order it was drawn, without spaces."""
    return re.sub(r"\s", "", "".join(char["text"] for char in page.chars))


def _centre(thing):
    return (
        (thing["x0"] + thing["x1"]) / 2 * MM_PER_POINT,
        (thing["top"] + thing["bottom"]) / 2 * MM_PER_POINT,
    )


def _frame(drawn):
    """The unfilled box on whose edges the marks lie."""
    marks = [outline for outline in drawn if outline.round and outline.measures(MARK_MM)]
    boxes = (outline for outline in drawn if outline.fill is None and not outline.round)
    return max(boxes, key=lambda box: sum(_on_edge(box, mark) for mark in marks))


def _on_edge(box, mark):
    beyond = max(abs(mark.x - box.x) - box.width / 2, abs(mark.y - box.y) - box.height / 2)
    return abs(beyond) < 0.01


def _marks(page, drawn, frame):
    """By the number printed beside each."""
    digits = [char for char in page.chars if char["text"].isdigit()]
    return {
        int("".join(c["text"] for c in digits if math.dist(_centre(c), mark.at) < 7)): mark.at
        for mark in drawn
        if mark.round and mark.measures(MARK_MM) and _on_edge(frame, mark)
    }
