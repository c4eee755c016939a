// The players' faces and names: an animal for each chair, or a robot.

import { html, icon } from "./dom.js";
import { say } from "./words.js";

export const PERSON = "person";
const BOTS = ["random", "forgetful", "memory"];
const ANIMALS = ["fox", "owl", "rabbit", "bear"];

export const nameOf = ({ chair, kind }) =>
  say(kind === PERSON ? ANIMALS[chair] : (kind ?? "empty"));

// At the head of a sentence, where German wants the article.
export const subjectOf = (seat) =>
  say(seat.kind === PERSON && ANIMALS[seat.chair] === "owl" ? "she" : "he", nameOf(seat));

export function face({ chair, kind }) {
  if (kind === null) return html("span", { class: "face empty" }, icon("plus"));
  const attributes = { class: "face", "data-chair": chair };
  if (kind === PERSON) return html("span", attributes, icon(ANIMALS[chair]));
  const wits = BOTS.slice(0, BOTS.indexOf(kind) + 1).map(() => html("i"));
  return html("span", attributes, icon("robot"), html("span", { class: "wits" }, ...wits));
}
