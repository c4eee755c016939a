"""A small renderer for solids: a depth buffer, soft light, and outlines like the art's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray
from PIL import Image, ImageColor

from edgar_workshop.body.sculpting import Form, Vector

Array = NDArray[np.float64]

_OVERSAMPLING = 2
_CREASE_DEG = 40
_TABLE = "#221a45"
_FAR_MM = 1e4


@dataclass(frozen=True)
class Thing:
    solid: Manifold
    colour: str
    paint: Sequence[tuple[str, Form]] = ()
    moved_mm: Vector = (0, 0, 0)
    glows: bool = False


@dataclass(frozen=True)
class Camera:
    turn_deg: float  # 0 faces him, 90 sees his left side
    up_deg: float
    target: Vector
    span_mm: float  # of the picture's width, at the target
    size: tuple[int, int]
    distance_mm: float = 500

    @property
    def axes(self) -> Array:
        """Right, up, and towards the eye."""
        turn, up = math.radians(self.turn_deg), math.radians(self.up_deg)
        back = np.array([math.cos(turn), math.sin(turn), math.tan(up)]) * math.cos(up)
        right = np.array([-math.sin(turn), math.cos(turn), 0])
        return np.array([right, np.cross(back, right), back])

    @property
    def eye(self) -> Array:
        eye: Array = self.target + self.distance_mm * self.axes[2]
        return eye

    def project(self, points: Array, scale: int = 1) -> Array:
        """Column, row and depth."""
        right, up, back = ((points - self.eye) @ self.axes.T).T
        zoom = self.size[0] / self.span_mm * self.distance_mm / -back
        column, row = self.size[0] / 2 + right * zoom, self.size[1] / 2 - up * zoom
        return np.stack([column * scale, row * scale, -back], axis=1)

    def rays(self, scale: int) -> Array:
        """For each pixel, the step that goes 1 mm deeper."""
        row, column = (np.indices((self.size[1] * scale, self.size[0] * scale)) + 0.5) / scale
        zoom = self.size[0] / self.span_mm * self.distance_mm
        view = [(column - self.size[0] / 2) / zoom, (self.size[1] / 2 - row) / zoom, 0 * row - 1]
        rays: Array = np.stack(view, axis=-1) @ self.axes
        return rays


def render(
    things: Sequence[Thing], camera: Camera, floor: tuple[Image.Image, float] | None = None
) -> Image.Image:
    """`floor` is a square picture to stand on, and its side in mm."""
    rays = camera.rays(_OVERSAMPLING)
    shape = rays.shape[:2]
    depth, owner = np.full(shape, _FAR_MM), np.full(shape, -1)
    normal, colour = np.zeros_like(rays), np.ones_like(rays)
    for number, thing in enumerate(things):
        _draw(thing, camera, number, depth, normal, owner)
    for number, thing in enumerate(things):
        its = owner == number
        at = (camera.eye + rays[its] * depth[its, None] - thing.moved_mm).astype(np.float32).T
        tint = np.tile(_rgb(thing.colour), (its.sum(), 1))
        for paint, where in thing.paint:
            tint[where(*at) < 0] = _rgb(paint)
        colour[its] = (_glowing if thing.glows else _lit)(tint, normal[its] @ camera.axes.T)

    seen = owner >= 0
    near = np.minimum(depth, depth[seen].max() + 5)
    hollow = (near - _blurred(near, round(shape[1] / camera.span_mm * 3))).clip(0, 8) / 8
    colour[seen] *= 1 - 0.4 * hollow[seen, None]
    if floor:
        picture, side_mm = floor
        at = camera.eye + rays[~seen] * (-camera.eye[2] / rays[~seen][:, 2:])
        column, row = ((at[:, :2] * (1, -1) / side_mm + 0.5) * picture.width).astype(int).T
        pixels = np.asarray(picture.convert("RGB")) / 255
        ground = pixels[row.clip(0, picture.width - 1), column.clip(0, picture.width - 1)]
        ground[np.abs(at[:, :2]).max(axis=1) > side_mm / 2] = _rgb(_TABLE)
        colour[~seen] = ground
    nearest = np.min([np.roll(depth, by, axis) for by in (-1, 1) for axis in (0, 1)], axis=0)
    colour[depth - nearest > 3] *= 0.3
    large = Image.fromarray((colour.clip(0, 1) * 255).astype(np.uint8))
    return large.resize(camera.size, Image.Resampling.BOX)


def _blurred(picture: Array, radius: int) -> Array:
    """A running mean, twice along each axis."""
    width = 2 * radius + 1
    for _ in range(4):
        sums = np.pad(picture, ((radius + 1, radius), (0, 0)), mode="edge").cumsum(axis=0)
        picture = ((sums[width:] - sums[:-width]) / width).T
    return picture


def _lit(tint: Array, normal: Array) -> Array:
    normal = normal / np.linalg.norm(normal, axis=1, keepdims=True).clip(1e-9)
    facing = normal @ np.array([[-0.4], [0.62], [0.675]])
    shine = (normal @ np.array([[-0.22], [0.34], [0.914]])).clip(0) ** 40
    lit: Array = tint * (0.74 + 0.3 * facing) + 0.12 * shine
    return lit


def _glowing(tint: Array, normal: Array) -> Array:
    """Brightest where the eye looks through the most of it."""
    glow: Array = tint + normal[:, 2:].clip(0) ** 3 * (0.1, 0.3, 0.1)
    return glow


def _draw(
    thing: Thing, camera: Camera, number: int, depth: Array, normal: Array, owner: NDArray[np.int_]
) -> None:
    mesh = thing.solid.calculate_normals(_CREASE_DEG).refine_to_length(4).to_mesh64()
    vertices, triangles = np.array(mesh.vert_properties), np.array(mesh.tri_verts)
    corners = camera.project(vertices[:, :3] + thing.moved_mm, _OVERSAMPLING)[triangles]
    u, v = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    area = u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]
    low = np.ceil(corners[:, :, :2].min(axis=1) - 0.5).clip(0).astype(int)
    high = np.minimum(np.floor(corners[:, :, :2].max(axis=1) + 0.5).astype(int), depth.shape[::-1])
    box = (high - low).clip(0)
    pixels = box.prod(axis=1) * (area < -1e-9)  # none for a triangle that faces away

    # One entry for each pixel of each triangle's box.
    face = np.repeat(np.arange(len(triangles)), pixels)
    rows, columns = np.divmod(np.arange(len(face)) - (pixels.cumsum() - pixels)[face], box[face, 0])
    rows, columns = rows + low[face, 1], columns + low[face, 0]
    x, y = columns + 0.5 - corners[face, 0, 0], rows + 0.5 - corners[face, 0, 1]
    b = (x * v[face, 1] - y * v[face, 0]) / area[face]
    c = (y * u[face, 0] - x * u[face, 1]) / area[face]
    weights = np.stack([1 - b - c, b, c], axis=1)
    inside = weights.min(axis=1) > -1e-9
    face, weights, place = face[inside], weights[inside], (rows[inside], columns[inside])
    distance = (weights * corners[face, :, 2]).sum(axis=1)
    np.minimum.at(depth, place, distance)
    won = distance == depth[place]
    place = place[0][won], place[1][won]
    normal[place] = (weights[won, :, None] * vertices[triangles[face[won]], 3:6]).sum(axis=1)
    owner[place] = number


def _rgb(colour: str) -> Array:
    rgb: Array = np.array(ImageColor.getrgb(colour)) / 255
    return rgb
