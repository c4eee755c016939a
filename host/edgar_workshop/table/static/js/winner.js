// The end of a round: a crown for the winner, and Edgar's cheers for everyone else.

import { cave, coloured } from "./board.js";
import { byId, fill, html, icon, picture } from "./dom.js";
import { face } from "./players.js";

const CONFETTI = 18;

const gemsOf = (seat) => seat.laid.map((colour) => coloured("gem", colour));

// `round` is null unless it has been won.
export function showWinner(round) {
  byId("winner").hidden = !round;
  if (!round) return;
  const winner = round.seats[round.mover];
  const others = round.seats.filter((seat) => seat !== winner);
  fill(byId("portrait"), winner, () => [face(winner)]);
  fill(document.querySelector(".treasure"), winner, () => gemsOf(winner));
  fill(byId("others"), others, () =>
    others.map((seat) =>
      html(
        "span",
        {},
        face(seat),
        icon("medal"),
        html("span", { class: "found" }, ...gemsOf(seat)),
      ),
    ),
  );
  fill(byId("confetti"), true, () => Array.from({ length: CONFETTI }, confetto));
}

function confetto(_, n) {
  const gem = picture(`gem-${n % cave.colours.length}`);
  gem.style.left = `${(n * 94) / (CONFETTI - 1)}%`;
  gem.style.animationDelay = `${-((n * 1.9) % 5)}s`;
  return gem;
}
