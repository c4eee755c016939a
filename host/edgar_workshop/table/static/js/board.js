// The cave as the server describes it, and the way between its millimetres and the screen.

import { byId, picture, set } from "./dom.js";
import { caveWord } from "./words.js";

export const cave = {};

export function layOut(description) {
  Object.assign(cave, description);
  cave.fields = new Map(description.fields.map((field) => [field.name, field]));
  const size = cave.size_mm;
  set(byId("play"), { viewBox: `${-size / 2} ${-size / 2} ${size} ${size}` });
}

export const showSide = (side) => set(byId("board"), { src: `art/board-${side}.svg` });

// The cave's y points up, the page's down.
export const drawn = ([x, y]) => [x, -y];
export const fieldAt = (name) => drawn(cave.fields.get(name).at_mm);
export const placed = ([x, y]) => `translate(${x} ${y}) scale(${cave.scale})`;

export const onScreen = ([x, y]) => new DOMPoint(x, y).matrixTransform(byId("play").getScreenCTM());

export function pointerMm(point) {
  const toBoard = byId("play").getScreenCTM().inverse();
  const { x, y } = new DOMPoint(point.x, point.y).matrixTransform(toBoard);
  return drawn([x, y]);
}

// `kind` is "gem" or "card".
export const gemName = (kind, colour) => `${kind}-${cave.colours.indexOf(colour)}`;
export const coloured = (kind, colour) => picture(gemName(kind, colour), caveWord(colour));
