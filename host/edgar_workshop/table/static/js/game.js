// A round: the scores, the die, the result of a move, and what to do next.

import { cave, coloured, fieldAt, onScreen } from "./board.js";
import { awaitsTakeOver, keepCardsOpen, openCards, showCards, takeOver } from "./cards.js";
import { byId, centreOf, fill, fly, html, icon, set, sprite, svg, symbol } from "./dom.js";
import { edgar } from "./figure.js";
import { guide } from "./guide.js";
import { byKeyboard, onTap } from "./input.js";
import { send } from "./link.js";
import { markOf, showMoves } from "./moves.js";
import { face, PERSON, subjectOf } from "./players.js";
import { showWinner } from "./winner.js";
import { say } from "./words.js";

const MOMENT_MS = 1000; // for which a turn shows before a drumming finger begins it

let round;

const moverSeat = () => byId("seats").children[round.mover];

// `now` is null outside the game.
export function showGame(now) {
  round = now;
  const won = round?.phase === "won";
  byId("hand").hidden = byId("roll").hidden = won;
  byId("again").hidden = !won;
  set(byId("stage"), { "data-chair": round?.seats[round.mover].chair ?? "" });
  showMoves(round && edgar.on ? round.choice : null);
  showWinner(won ? round : null);
  showCards(round);
  if (round) {
    showSeats(round);
    showDie(round);
  }
  showResult(round ?? {});
  if (round) guide({ owner: moverSeat(), ...nextStep(round) });
}

function showSeats({ seats, mover }) {
  fill(byId("seats"), seats, () =>
    seats.map((seat) => {
      const sockets = Array.from({ length: cave.cards_to_win }, (_, n) =>
        html("span", { class: "socket" }, seat.laid[n] ? coloured("gem", seat.laid[n]) : ""),
      );
      const label = say("gems", subjectOf(seat), seat.laid.length, cave.cards_to_win);
      const attributes = { "data-chair": seat.chair, "aria-label": label };
      const button = html("button", attributes, face(seat), ...sockets);
      return onTap(button, takeOver, { patientMs: MOMENT_MS, aimed: true });
    }),
  );
  for (const [player, row] of [...byId("seats").children].entries()) {
    const due = player === mover && awaitsTakeOver();
    set(row, { "aria-current": player === mover, "aria-disabled": !due, tabindex: due ? 0 : -1 });
  }
}

const stepsTaken = ({ choice, trail }) => (choice?.counted ?? trail).length - 1;

function showDie({ phase, roll, seats, mover, result }) {
  const mayRoll = edgar.on && phase === "roll" && seats[mover].kind === PERSON;
  set(byId("die"), {
    "aria-disabled": !mayRoll,
    "aria-label": roll ? say("rolled", roll === "dragon" ? say(roll) : roll) : say("roll"),
    class: roll ? "rolled" : "unrolled",
  });
  set(byId("die").firstElementChild, { src: `art/die-${roll ?? "unrolled"}.svg` });
  const taken = result ? roll : stepsTaken(round);
  fill(byId("paces"), [roll, taken], () =>
    Array.from({ length: Number(roll) || 0 }, (_, n) =>
      icon("paw", { class: n < taken ? "taken" : "" }),
    ),
  );
}

// It stays at the field until Edgar leaves.
function showResult({ landed, result, trail, turn, mover }) {
  const shown = landed && edgar.on && trail.length === 1 && cave.fields.get(landed.field).gem;
  const fire = result?.laid ? "scored" : result ? "no-card" : "";
  const kind = !shown ? "" : landed.fire ? fire : "cold";
  set(byId("edgar"), { "data-result": kind });
  fill(byId("result"), [kind, turn], () => {
    const disc = svg("circle", { r: 9 });
    if (kind === "cold") return [disc, sprite("flame", 15), symbol("crossed", 19)];
    if (kind === "no-card") return [disc, sprite("card-back", 14), symbol("crossed", 19)];
    if (kind === "scored") {
      const gem = [...byId("seats").children[mover].querySelectorAll(".socket img")].at(-1);
      fly(
        "gem",
        coloured("gem", result.laid),
        onScreen(fieldAt(landed.field)),
        centreOf(gem),
        gem,
        700,
      );
    }
    return [];
  });
}

function nextStep({ phase, result, seats, mover, choice }) {
  const name = subjectOf(seats[mover]);
  if (phase === "won")
    return { caption: say("won", name), target: byId("again"), hintDelayMs: 4000 };
  if (!edgar.on) return { caption: say("switchOn"), target: byId("switch") };
  if (result)
    return { caption: say(result.laid ? "scored" : result.fire ? "noCard" : "cold", name) };
  if (seats[mover].kind !== PERSON) return { caption: say("botPlays", name) };
  if (choice) return nextInMove(round);
  if (awaitsTakeOver()) return { caption: say("handover", name), ...takingOver() };
  // With the cards open, the hand waits until they have been looked at.
  return { caption: say("roll"), target: byId("die"), hintDelayMs: 1500 };
}

const takingOver = () => ({ target: moverSeat().firstElementChild, focus: moverSeat() });

// What letting go or waiting will do, or why the last gesture did nothing.
function moveCaption({ choice, roll }) {
  const { refusal, held, way, steps, counted } = choice;
  const left = roll - stepsTaken(round);
  if (refusal) return say(refusal, roll);
  if (way && held) return say(steps.length ? "letGoOrOn" : "letGo");
  if (way) return say(steps.length ? "waitOrOn" : "watch");
  if (held && (roll === "dragon" || !left)) return say("goesBack");
  if (held) return say(left > 1 ? "stepsLeftHeld" : "lastStepHeld", left);
  if (counted.length > 1) return say(left > 1 ? "stepsLeft" : "lastStep", left);
  if (byKeyboard()) return say("arrows");
  return say(roll === "dragon" ? "fly" : "slide", roll);
}

function nextInMove({ choice, turn, seats }) {
  const { goals, steps, counted, way, held } = choice;
  const caption = moveCaption(round);
  if (way || held) return { caption };
  if (counted.length > 1) return { caption, target: markOf(steps[0]), focus: null };
  // The focus stays on the die that was rolled, until an arrow key takes it to the board.
  const focus = null;
  if (awaitsTakeOver()) return { caption, ...takingOver(), focus, hintDelayMs: 2500 };
  // Nothing may give a hidden card away, so the hand points at a goal only while they are open.
  const cards = openCards();
  if (!cards.length) return { caption, target: byId("hand"), focus, hintDelayMs: 2500 };
  const wanted = goals.filter((field) => cards.includes(cave.fields.get(field).gem));
  const choices = wanted.length ? wanted : goals;
  const goal = choices[Math.floor(turn / seats.length) % choices.length];
  return { caption, target: markOf(goal), focus, hintDelayMs: 1200 };
}

function rollDie() {
  send({ do: "roll" });
  keepCardsOpen();
}

onTap(byId("die"), rollDie, { patientMs: MOMENT_MS });
