// Choosing who plays, and on which side of the board.

import { cave, showSide } from "./board.js";
import { byId, fill, html, redraw, set } from "./dom.js";
import { showFigure } from "./figure.js";
import { guide } from "./guide.js";
import { onTap } from "./input.js";
import { BOTS, face, nameOf, PERSON } from "./players.js";
import { device } from "./storage.js";
import { say } from "./words.js";

const CHOICES = [null, PERSON, ...BOTS];
const stored = device.get("setup");
const seats = [PERSON, "forgetful", null, null].map((usual, chair) =>
  CHOICES.includes(stored?.seats?.[chair]) ? stored.seats[chair] : usual,
);
let side = stored?.side === "dark" ? "dark" : "light";

const sideButtons = [...byId("sides").children];
const chairButtons = seats.map(() => html("button"));
byId("chairs").append(...chairButtons);

export const chosenSetup = () => ({ side, seats });

// A new game begins from the choices of the last one, even after the server was restarted.
export function adopt(round) {
  side = round.side;
  seats.fill(null);
  for (const { chair, kind } of round.seats) seats[chair] = kind;
  device.set("setup", chosenSetup());
}

export function showSetup({ confirming, underWay, roundLost }) {
  showSide(side);
  showFigure({ at_mm: [...cave.fields.get("start").at_mm, 0], on: false, flame: 0 });
  for (const button of sideButtons) set(button, { "aria-pressed": button.dataset.side === side });
  for (const [chair, kind] of seats.entries()) {
    fill(chairButtons[chair], kind, () => [
      face({ chair, kind }),
      html("span", {}, nameOf({ chair, kind })),
    ]);
  }
  const enough = seats.filter(Boolean).length >= 2;
  set(byId("start"), { "aria-disabled": !enough });
  const lead = (phrase, target) => guide({ caption: say(phrase), target, hintDelayMs: 1500 });
  // A child who strayed here follows the hand, which must not end everyone's game.
  if (confirming) lead("confirm", byId("play-on"));
  else if (!enough) lead("tooFew", chairButtons[seats.indexOf(null)]);
  else if (underWay) lead("underWay", byId("to-game"));
  else lead(roundLost ? "roundLost" : "whoPlays", byId("start"));
}

for (const [chair, button] of chairButtons.entries()) {
  const next = () => {
    seats[chair] = CHOICES[(CHOICES.indexOf(seats[chair]) + 1) % CHOICES.length];
    redraw();
  };
  onTap(button, next, { repeats: true });
}
for (const button of sideButtons) {
  onTap(button, () => {
    side = button.dataset.side;
    redraw();
  });
}
