// Join the table, and show whichever view the server says this page is in.

import { cave, layOut, showSide } from "./board.js";
import { closeCards, showCards } from "./cards.js";
import { byId, onRedraw, set } from "./dom.js";
import { edgar, showFigure } from "./figure.js";
import { showGame } from "./game.js";
import { nudge } from "./guide.js";
import { enterScreen, onMiss, onTap } from "./input.js";
import { connect, send } from "./link.js";
import { gameGestures } from "./moves.js";
import { hush, play, showMute } from "./piezo.js";
import { areEnough, showSetup } from "./setup.js";
import { formerPreferences, tab } from "./storage.js";
import { caveWord, say, speak } from "./words.js";
import {
  benchGestures,
  placement,
  resetWorkbench,
  showSamples,
  showWorkbench,
} from "./workbench.js";

// The server's name for each panel's view.
const VIEWS = { setup: "away", confirm: "away", game: "game", workbench: "workbench" };
const SHORT_NAME = 24; // characters that fit between the buttons
let state;
let panel; // the one to show while the page is visible
let trouble = null;

const underWay = () => Boolean(state.round) && state.round.phase !== "won";

function open(name) {
  panel = name;
  tab.set("panel", name);
  closeCards();
  // Nothing happens at the table while nobody looks.
  const view = document.hidden ? "away" : VIEWS[name];
  send({ do: "look", view, figure: view === "workbench" ? placement() : null });
  show();
}

const start = () => send({ do: "start" });
const again = () => (areEnough(state.preferences.seats) ? send({ do: "again" }) : open("setup"));

function join() {
  for (const [name, value] of Object.entries(formerPreferences())) {
    if (value !== null && !state.preferred.includes(name)) send({ do: "prefer", [name]: value });
  }
  open(tab.get("panel") === "workbench" ? "workbench" : state.round ? "game" : "setup");
}

// Whichever page has started it.
function enterRound() {
  tab.set("round", state.round_number);
  resetWorkbench();
  showCards(null);
  if (VIEWS[panel] === "away") open("game");
}

// A name that does not fit between the buttons gets a line of its own. A warning takes its place.
function showName() {
  const heading = byId("cave-name");
  document.title = heading.textContent = caveWord(cave.name);
  heading.hidden = state.unsaved;
  byId("unsaved").hidden = !state.unsaved;
  heading.classList.remove("long");
  const tooWide = heading.scrollWidth > heading.clientWidth;
  heading.classList.toggle("long", tooWide || cave.name.length > SHORT_NAME);
}

function show() {
  byId("offline").hidden = !trouble;
  byId("offline").lastElementChild.textContent = trouble && say(trouble);
  if (!state) return;
  const { view, round, preferences } = state;
  const playing = view === "game" ? [state.round_number, round?.turn, round?.phase, edgar.on] : [];
  enterScreen(JSON.stringify([panel, view, ...playing]));
  if (view !== VIEWS[panel]) return hush();
  if (document.body.dataset.view !== view) {
    document.body.dataset.view = view;
    hush();
  }
  for (const name of Object.keys(VIEWS)) byId(name).hidden = name !== panel;
  byId("to-game").hidden = view === "game" || !round;
  byId("to-setup").hidden = byId("switch").hidden = view === "away";
  byId("to-workbench").hidden = panel !== "setup";
  showName();
  showMute(preferences.muted);

  if (view !== "away") showSide((round ?? preferences).side);
  showWorkbench(state.workbench);
  showGame(view === "game" ? round : null);
  if (view !== "away") return;
  const setAside = state.round_set_aside;
  showSetup(preferences, { confirming: panel === "confirm", underWay: underWay(), setAside });
}

connect({
  cave: layOut,
  state(news) {
    const lastRound = state?.round_number ?? tab.get("round");
    state = news;
    speak(state.preferences.language);
    if (state.round_number !== lastRound) enterRound();
    if (!panel) join();
    show();
  },
  frame(frame) {
    const { moved, switched } = showFigure(frame);
    set(byId("switch"), { "aria-checked": frame.on });
    play(frame.sound);
    showSamples(frame.samples ?? []);
    if ((moved && closeCards()) || switched) show();
  },
  refused: nudge,
  trouble(phrase) {
    trouble = phrase;
    hush();
    show();
  },
});

const gestures = () => ({ game: gameGestures, workbench: benchGestures })[panel];
onTap(byId("play"), (point) => gestures()?.tap(point) ?? false, {
  repeats: true,
  patientMs: 2000,
  aimed: true,
  grab: (point) => gestures()?.grab(point),
});
for (const name of ["game", "setup", "workbench"]) onTap(byId(`to-${name}`), () => open(name));
onTap(byId("switch"), () => send({ do: "switch", on: !edgar.on }));
onTap(byId("start"), () => (underWay() ? open("confirm") : start()));
onTap(byId("play-on"), () => open("game"));
onTap(byId("end-round"), start, { settleMs: 600 });
onTap(byId("again"), again, { settleMs: 2000, patientMs: 8000 });
onMiss(nudge);
onRedraw(show);
addEventListener("resize", show);
document.addEventListener("visibilitychange", () => panel && open(panel));
