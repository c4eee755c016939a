// The cards: who sees them and when, and the pictures that teach what they are for.

import { cave, coloured, fieldAt, gemName, onScreen, placed } from "./board.js";
import { byId, centreOf, fill, fly, html, icon, picture, redraw, set, sprite, svg } from "./dom.js";
import { byKeyboard, onTap } from "./input.js";
import { send } from "./link.js";
import { face, PERSON } from "./players.js";
import { caveWord, say } from "./words.js";

const OPEN_MS = 6000;
const FINGER_PX = 44;
const LESSONS = 2; // for each player, in turns

let round = null;
let closing = null; // a timer, while this page shows secret cards

const areSecret = () => round.seats.filter(({ kind }) => kind === PERSON).length > 1;
const isChoosing = () =>
  round.seats[round.mover].kind === PERSON &&
  (round.phase === "roll" || (round.phase === "move" && round.trail.length === 1));

// The colours that this page shows now. Nothing else on it may depend on a hand.
export const openCards = () => (round?.hand && (closing || !areSecret()) ? round.hand.cards : []);

// The server sends secret cards only to a page that has asked for them in this turn.
export const awaitsTakeOver = () => Boolean(round) && isChoosing() && !round.hand;

export function takeOver() {
  send({ do: "reveal" });
  closeCards();
  openForAWhile();
  redraw();
}

// Returns whether they were open.
export function closeCards() {
  const wereOpen = Boolean(closing);
  clearTimeout(closing);
  closing = null;
  return wereOpen;
}

export function keepCardsOpen() {
  if (closeCards()) openForAWhile();
}

function openForAWhile() {
  closing = setTimeout(() => closeCards() && redraw(), OPEN_MS);
}

// `now` is null outside the game.
export function showCards(now) {
  const sameTurn = now?.turn === round?.turn;
  round = now;
  const choosing = Boolean(round) && isChoosing();
  if (!choosing || !sameTurn) closeCards();
  const cards = openCards();
  const holder = round?.seats[round.hand?.player ?? round.mover];
  const back = () => picture("card-back");
  fill(byId("hand"), [cards, holder?.chair, holder?.kind], () => [
    ...(cards.length ? cards.map((colour) => coloured("card", colour)) : [back(), back()]),
    ...(holder ? [face(holder)] : []),
  ]);
  set(byId("hand"), {
    "aria-label": cards.length ? cards.map(caveWord).join(", ") : say("reveal"),
    "aria-disabled": !choosing,
  });
  const learning = choosing && round.turn < LESSONS * round.seats.length;
  if (!choosing || !cards.length)
    for (const card of document.querySelectorAll(".flying.card")) card.remove();
  showLesson(learning ? cards[0] : undefined);
  showAim(choosing ? cards : [], learning);
}

// This card, and its gem on fire, make a gem of your own.
function showLesson(colour) {
  byId("lesson").hidden = !colour;
  fill(byId("lesson"), colour, () => {
    if (!colour) return [];
    const gem = () => coloured("gem", colour);
    const burning = html("span", { class: "burning" }, picture("blaze"), gem());
    const won = html("span", { class: "socket" }, gem());
    return [coloured("card", colour), icon("plus"), burning, icon("onward"), won];
  });
}

// A small copy of each card lies at the gems of its colour.
function showAim(cards, learning) {
  const fields = [...cave.fields.values()].filter(({ gem }) => cards.includes(gem));
  fill(byId("aim"), cards, () =>
    fields.map(({ name, gem }, n) => {
      const edge = svg("rect", { x: -6.4, y: -9, width: 12.8, height: 18, rx: 1.2 });
      const card = svg("g", { class: "wanted" }, edge, sprite(gemName("card", gem), 18));
      if (learning) {
        const from = centreOf(byId("hand").children[cards.indexOf(gem)]);
        fly("card", coloured("card", gem), from, onScreen(fieldAt(name)), card, n * 90);
      }
      return svg("g", { transform: `${placed(fieldAt(name))} translate(13 -13) rotate(12)` }, card);
    }),
  );
}

// The cards lie in one place for all, so a tap on their backs may still be the last player's.
function isOnAnimal({ x, y }) {
  const animal = byId("hand").querySelector(".face");
  const middle = centreOf(animal);
  return Math.hypot(x - middle.x, y - middle.y) <= Math.max(animal.offsetWidth, FINGER_PX) / 2;
}

function turnOver(point) {
  if (awaitsTakeOver()) return (byKeyboard() || isOnAnimal(point)) && takeOver();
  if (areSecret() && !closeCards()) openForAWhile();
  redraw();
}

onTap(byId("hand"), turnOver);
