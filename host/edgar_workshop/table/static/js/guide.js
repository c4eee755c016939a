// Show what comes next: a pointing hand, the keyboard's focus, and a line of text.

import { byId, calm, centreOf, wiggle } from "./dom.js";
import { currentScreen } from "./input.js";

const hint = byId("hint");
let current = {};
let focusedOn = null; // the screen on which the focus was last placed

// `target` is the thing to press, and `focus` where the keyboard goes if not there; null leaves it
// where it is. `owner` is whose turn it is.
export function guide(next) {
  if (byId("caption").textContent !== next.caption) byId("caption").textContent = next.caption;
  const changed = next.target !== current.target;
  current = next;
  if (changed) point(next.hintDelayMs);
  placeFocus(next.focus === undefined ? next.target : next.focus);
}

// Once for each screen. After that the focus is the player's, for as long as its control works.
function placeFocus(element) {
  if (!element) return;
  const focused = document.activeElement;
  const works = focused.getClientRects().length && !focused.matches("body, [aria-disabled=true]");
  if (focusedOn !== currentScreen() || !works) element.focus({ preventScroll: true });
  focusedOn = currentScreen();
}

// The answer to a tap that did nothing: show at once what would.
export function nudge() {
  const { target, owner, hintDelayMs } = current;
  wiggle(target?.querySelector(".halo") ?? target ?? owner ?? byId("caption"));
  if (hintDelayMs !== Infinity) point(0);
}

function point(hintDelayMs = 500) {
  for (const animation of hint.getAnimations()) animation.cancel();
  if (!current.target || hintDelayMs === Infinity) return;
  const { x, y } = centreOf(current.target);
  const way = y + hint.clientHeight > innerHeight ? -1 : 1; // at the bottom it points down
  const on = { translate: `${x}px ${y}px`, scale: `1 ${way}`, opacity: 1 };
  const off = { ...on, translate: `${x + 10}px ${y + 22 * way}px` };
  const tapping = calm.matches ? { fill: "forwards" } : { duration: 1200, iterations: Infinity };
  hint.animate([on, off, on], { ...tapping, delay: hintDelayMs });
}

addEventListener("resize", () => point(current.hintDelayMs));
