// Choosing who plays, and on which side of the board.

import { cave, showSide } from "./board.js";
import { byId, fill, html, set } from "./dom.js";
import { showFigure } from "./figure.js";
import { guide } from "./guide.js";
import { onTap } from "./input.js";
import { send } from "./link.js";
import { face, nameOf } from "./players.js";
import { say } from "./words.js";

const sideButtons = [...byId("sides").children];
const chairButtons = Array.from({ length: 4 }, () => html("button"));
byId("chairs").append(...chairButtons);

export const areEnough = (seats) => seats.filter(Boolean).length >= 2;

export function showSetup({ side, seats }, { confirming, underWay, setAside }) {
  showSide(side);
  showFigure({ at_mm: [...cave.fields.get("start").at_mm, 0], on: false, flame: 0 });
  for (const button of sideButtons) set(button, { "aria-pressed": button.dataset.side === side });
  for (const [chair, kind] of seats.entries()) {
    fill(chairButtons[chair], kind, () => [
      face({ chair, kind }),
      html("span", {}, nameOf({ chair, kind })),
    ]);
  }
  const enough = areEnough(seats);
  set(byId("start"), { "aria-disabled": !enough });
  const lead = (phrase, target) => guide({ caption: say(phrase), target, hintDelayMs: 1500 });
  // A child who strayed here follows the hand, which must not end everyone's game.
  if (confirming) lead("confirm", byId("play-on"));
  else if (!enough) lead("tooFew", chairButtons[seats.indexOf(null)]);
  else if (underWay) lead("underWay", byId("to-game"));
  else lead(setAside ? "setAside" : "whoPlays", byId("start"));
}

for (const [chair, button] of chairButtons.entries()) {
  onTap(button, () => send({ do: "seat", chair }), { repeats: true });
}
for (const button of sideButtons) {
  onTap(button, () => send({ do: "prefer", side: button.dataset.side }));
}
