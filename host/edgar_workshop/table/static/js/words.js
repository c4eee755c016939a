// Every phrase, in English and German. The words are for grown-ups; a child follows the pictures.

import { byId } from "./dom.js";
import { onTap } from "./input.js";
import { send } from "./link.js";

const PHRASES = {
  otherLanguage: ["Auf Deutsch umschalten", "Switch to English"],
  otherLanguageShort: ["DE", "EN"],
  backToGame: ["Back to the game", "Zurück zum Spiel"],
  menu: ["Seats and workbench", "Plätze und Werkbank"],
  workbench: ["Workbench", "Werkbank"],
  mute: ["Sound off", "Ton aus"],
  unmute: ["Sound on", "Ton an"],
  offline: [
    "Edgar cannot reach his cave. Is “edgar play” still running, and at this address?",
    "Edgar findet seine Höhle nicht. Läuft „edgar play“ noch, und unter dieser Adresse?",
  ],
  frozen: [
    "The computer does not answer. Is it asleep, or is the network down?",
    "Der Computer antwortet nicht. Schläft er, oder ist das Netzwerk weg?",
  ],
  full: [
    "The table is open in too many tabs. Close one, and this one joins.",
    "Das Spiel ist in zu vielen Tabs offen. Schließ einen, dann geht es hier los.",
  ],
  newAddress: [
    "“edgar play” was restarted. Scan its new code to go on.",
    "„edgar play“ wurde neu gestartet. Scanne den neuen Code, dann geht es weiter.",
  ],
  setAside: [
    "The last round cannot go on here; “edgar play” says why. Who is playing?",
    "Die alte Runde geht nicht weiter; „edgar play“ sagt, warum. Wer spielt mit?",
  ],
  unsaved: ["The round is not being saved!", "Die Runde wird nicht gespeichert!"],

  he: ["{}", "Der {}"],
  she: ["{}", "Die {}"],
  fox: ["Fox", "Fuchs"],
  owl: ["Owl", "Eule"],
  rabbit: ["Rabbit", "Hase"],
  bear: ["Bear", "Bär"],
  empty: ["Nobody", "Niemand"],
  random: ["Silly robot", "Quatsch-Robo"],
  forgetful: ["Dreamy robot", "Träumer-Robo"],
  memory: ["Clever robot", "Schlau-Robo"],
  light: ["Light cave", "Helle Höhle"],
  dark: ["Dark cave", "Dunkle Höhle"],
  start: ["Play", "Los geht’s"],
  whoPlays: ["Who is playing? Tap a seat to change it.", "Wer spielt mit? Tippe auf einen Platz."],
  underWay: [
    "The arrow leads back to your game. The green button ends it and starts anew.",
    "Der Pfeil führt zurück ins Spiel. Der grüne Knopf beendet es und beginnt ein neues.",
  ],
  confirm: [
    "Really end this round? Its gems will be gone.",
    "Diese Runde wirklich beenden? Die Edelsteine sind dann weg.",
  ],
  endRound: ["End the round", "Runde beenden"],
  playOn: ["Keep playing", "Weiterspielen"],
  tooFew: ["It takes at least two to play.", "Ihr müsst mindestens zu zweit sein."],

  edgar: ["Edgar", "Edgar"],
  switch: ["Edgar’s switch", "Edgars Schalter"],
  switchOn: ["Wake Edgar with his switch!", "Weck Edgar mit seinem Schalter!"],
  reveal: ["Show my cards", "Zeig meine Karten"],
  handover: [
    "{}, tap your animal! Everyone else, look away.",
    "{} ist dran: Tippe auf dein Tier! Alle anderen schauen weg.",
  ],
  lesson: [
    "Find a gem in your card’s colour where Edgar breathes fire.",
    "Finde einen Edelstein in der Farbe deiner Karte, bei dem Edgar Feuer spuckt.",
  ],
  roll: ["Roll the die!", "Würfle!"],
  rolled: ["The die shows {}", "Der Würfel zeigt {}"],
  dragon: ["the dragon", "den Drachen"],
  botPlays: ["{} is playing. Watch the flame!", "{} ist dran. Achte aufs Feuer!"],
  slide: [
    "Push Edgar {} fields, or tap a goal.",
    "Schieb Edgar {} Felder weit oder tippe auf ein Ziel.",
  ],
  stepsLeft: ["{} more fields.", "Noch {} Felder."],
  lastStep: ["One more field.", "Noch ein Feld."],
  stepsLeftHeld: ["{} more fields, or he goes back.", "Noch {} Felder, sonst geht er zurück."],
  lastStepHeld: ["One more field, or he goes back.", "Noch ein Feld, sonst geht er zurück."],
  letGo: ["Let go, and Edgar goes there.", "Lass los, dann geht Edgar dorthin."],
  letGoOrOn: [
    "Let go: he follows the paws. Or push on.",
    "Lass los: Er folgt den Tatzen. Oder schieb weiter.",
  ],
  waitOrOn: [
    "He will follow the paws. Or count on.",
    "Gleich folgt er den Tatzen. Oder zähl weiter.",
  ],
  goesBack: ["Let go here, and Edgar goes back.", "Lässt du hier los, geht Edgar zurück."],
  arrows: ["Choose a field with the arrow keys.", "Wähle ein Feld mit den Pfeiltasten."],
  tooShort: ["Too few fields. The die shows {}.", "Zu wenige Felder. Der Würfel zeigt {}."],
  tooFar: ["Too many fields. The die shows {}.", "Zu viele Felder. Der Würfel zeigt {}."],
  notOnGoal: ["Take Edgar all the way to a lit field.", "Bring Edgar ganz auf ein helles Feld."],
  outOfReach: [
    "He cannot go there. Tap a lit field.",
    "Dorthin kann er nicht. Tippe auf ein helles Feld.",
  ],
  onHisWay: ["Edgar is already on his way.", "Edgar ist schon unterwegs."],
  fly: ["Edgar flies! Choose any gem.", "Edgar fliegt! Such dir einen Edelstein aus."],
  watch: ["Will he breathe fire?", "Spuckt er Feuer?"],
  goal: ["Go to {}", "Gehe zu {}"],
  step: ["One step to {}", "Ein Schritt zu {}"],
  goalStart: ["Go to the start", "Gehe zum Start"],
  stepStart: ["One step to the start", "Ein Schritt zum Start"],
  scored: [
    "Fire, and the right card: a gem for {}!",
    "Feuer und die richtige Karte! {} bekommt einen Edelstein.",
  ],
  noCard: [
    "Fire, but no card for it. Remember this spot!",
    "Feuer, aber keine passende Karte. Merk dir die Stelle!",
  ],
  cold: ["No fire here.", "Hier gibt es kein Feuer."],
  gems: ["{}: {} of {} gems", "{}: {} von {} Edelsteinen"],
  won: ["{} wins! Well played, everyone!", "{} gewinnt! Ihr habt alle toll gespielt!"],
  again: ["Another round", "Noch eine Runde"],

  xray: ["X-ray", "Röntgen"],
  lift: ["Lift", "Anheben"],
  field: ["Field", "Magnetfeld"],
  threshold: ["Thresholds", "Schwellen"],
  flameDuty: ["Flame duty", "Flamme"],
  plot: ["Field, thresholds and flame over time", "Magnetfeld, Schwellen und Flamme im Verlauf"],
  benchHelp: [
    "Drag Edgar, or use the arrow keys. The cross is his sensor.",
    "Zieh Edgar oder nimm die Pfeiltasten. Das Kreuz ist sein Sensor.",
  ],
};

// The names in the built-in cave. Any other is shown as its author wrote it.
const GERMAN_NAMES = new Map(
  Object.entries({
    "Edgar's cave": "Edgars Höhle",
    sun: "Sonne",
    moon: "Mond",
    red: "rot",
    yellow: "gelb",
    blue: "blau",
    green: "grün",
    purple: "lila",
    white: "weiß",
  }),
);

const root = document.documentElement;
const german = () => root.lang === "de";

export function say(key, ...values) {
  return PHRASES[key][Number(german())].replaceAll("{}", () => values.shift());
}

export const caveWord = (name) => (german() && GERMAN_NAMES.get(name)) || name;

export const decimal = (value) =>
  value.toLocaleString(root.lang, {
    minimumFractionDigits: 1,
    maximumFractionDigits: 1,
    signDisplay: "negative",
  });

// Until somebody chooses a language, it is the browser's.
export function speak(language) {
  const wanted = (language ?? navigator.language).startsWith("de") ? "de" : "en";
  if (root.lang === wanted) return;
  root.lang = wanted;
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = say(element.dataset.say);
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", say(element.dataset.label));
    if (element.closest("nav")) element.title = say(element.dataset.label);
  }
}

onTap(byId("language"), () => send({ do: "prefer", language: german() ? "en" : "de" }));
speak();
