// Join the table, and show whichever view the server says this page is in.

import { cave, layOut, showSide } from "./board.js";
import { closeCards } from "./cards.js";
import { byId, onRedraw, set } from "./dom.js";
import { edgar, showFigure } from "./figure.js";
import { showGame } from "./game.js";
import { nudge } from "./guide.js";
import { enterScreen, onMiss, onTap } from "./input.js";
import { connect, send } from "./link.js";
import { gameGestures } from "./moves.js";
import { hush, play, showMute } from "./piezo.js";
import { adopt, chosenSetup, showSetup } from "./setup.js";
import { tab } from "./storage.js";
import { caveWord, say } from "./words.js";
import { benchGestures, placement, showSamples, showWorkbench } from "./workbench.js";

// The server's name for each panel's view.
const VIEWS = { setup: "away", confirm: "away", game: "game", workbench: "workbench" };
let state;
let panel; // the one to show while the page is visible
let roundLost = false;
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

function start() {
  roundLost = false;
  send({ do: "start", ...chosenSetup() });
  open("game");
}

function show() {
  byId("offline").hidden = !trouble;
  byId("offline").lastElementChild.textContent = trouble && say(trouble);
  if (!state) return;
  const { view, round } = state;
  const phase = round?.phase.replace("handover", "roll");
  const playing = view === "game" ? [round?.turn, phase, edgar.on] : [];
  enterScreen(JSON.stringify([panel, view, ...playing]));
  if (view !== VIEWS[panel]) return hush();
  if (view === "game" && !round) return open("setup"); // the start was refused
  if (document.body.dataset.view !== view) {
    document.body.dataset.view = view;
    hush();
    if (round) adopt(round);
  }
  for (const name of Object.keys(VIEWS)) byId(name).hidden = name !== panel;
  byId("to-game").hidden = view === "game" || !round;
  byId("to-setup").hidden = byId("switch").hidden = view === "away";
  byId("to-workbench").hidden = panel !== "setup";
  document.title = byId("cave-name").textContent = caveWord(cave.name);
  showMute();

  if (round && view !== "away") showSide(round.side);
  showWorkbench(state.workbench);
  showGame(view === "game" ? round : null);
  if (view === "away")
    showSetup({ confirming: panel === "confirm", underWay: underWay(), roundLost });
}

connect({
  cave: layOut,
  state(news) {
    state = news;
    if (!panel) {
      roundLost = tab.get("underWay") && !state.round;
      const onBench = tab.get("panel") === "workbench" && !roundLost;
      open(onBench ? "workbench" : state.round ? "game" : "setup");
    }
    tab.set("underWay", underWay());
    show();
  },
  frame(frame) {
    const { moved, switched } = showFigure(frame);
    set(byId("switch"), { "aria-checked": frame.on });
    play(frame.tones);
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
  grab: (point) => gestures()?.grab(point),
});
for (const name of ["game", "setup", "workbench"]) onTap(byId(`to-${name}`), () => open(name));
onTap(byId("switch"), () => send({ do: "switch", on: !edgar.on }));
onTap(byId("start"), () => (underWay() ? open("confirm") : start()));
onTap(byId("play-on"), () => open("game"));
onTap(byId("end-round"), start, { settleMs: 600 });
onMiss(nudge);
onRedraw(show);
document.addEventListener("visibilitychange", () => panel && open(panel));
