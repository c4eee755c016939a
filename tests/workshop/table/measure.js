// What is wrong with the page's layout now, as sentences. Any browser can run this.
() => {
  const [TARGET_PX, TEXT_PX, PLOT_PX, SLACK_PX] = [44, 14, 170, 0.5];
  const FIELD_PX = innerWidth < 360 ? 30 : TARGET_PX; // six fields in a row must fit
  const problems = [];
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter((e) => e.getClientRects().length);
  const box = (element) => element.getBoundingClientRect();
  const name = (e) => e.id || e.dataset.field || e.textContent.trim() || e.tagName;
  const isWithin = (a, b) =>
    Math.min(a.left - b.left, a.top - b.top, b.right - a.right, b.bottom - a.bottom) > -SLACK_PX;
  const overlap = (a, b) =>
    Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > SLACK_PX;
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);

  for (const target of all("button, #marks .reach, [data-view=game] #grip")) {
    const { x, y, width, height } = box(target);
    const leastPx = target.matches("button") ? TARGET_PX : FIELD_PX;
    if (Math.min(width, height) < leastPx) problems.push(`${name(target)} is ${width}×${height}`);
    const hit = document.elementFromPoint(x + width / 2, y + height / 2);
    if (target.matches("button") && !target.contains(hit))
      problems.push(`${name(hit)} takes the tap on ${name(target)}`);
  }

  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, parent] = [texts.currentNode, texts.currentNode.parentElement];
    if (!text.data.trim() || !parent.getClientRects().length) continue;
    const matrix = parent.getScreenCTM?.() ?? { a: 1, b: 0 };
    const px = parseFloat(getComputedStyle(parent).fontSize) * Math.hypot(matrix.a, matrix.b);
    if (px < TEXT_PX) problems.push(`"${text.data}" is ${px} px`);
    const range = new Range();
    range.selectNode(text);
    const room = parent.closest("button, dl, footer, nav");
    if (room && !isWithin(box(range), box(room))) problems.push(`"${text.data}" spills over`);
    for (const word of text.data.matchAll(/\p{L}+/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (range.getClientRects().length > 1) problems.push(`"${word[0]}" is broken`);
    }
  }
  for (const gem of all(".socket img")) {
    if (!isWithin(box(gem), box(gem.parentElement))) problems.push("a gem is out of its socket");
  }
  for (const part of all("#seats button > *, #hand > *")) {
    const room = part.closest("#seats button") ?? part.closest("main");
    if (!isWithin(box(part), box(room))) problems.push(`a part of ${name(room)} is cut off`);
  }
  for (const canvas of all("canvas")) {
    const px = parseFloat(canvas.getContext("2d").font);
    if (px < TEXT_PX) problems.push(`the plot's text is ${px} px`);
    if (box(canvas).height < PLOT_PX) problems.push(`the plot is ${box(canvas).height} px high`);
  }

  const panel = all("#stage, h1, #unsaved, button, #paces, #lesson, #caption, dt, dd, #plot");
  const ending = all("#portrait, .treasure, .friends > img, #others > span");
  for (const [parts, room] of [
    [panel, screen],
    [ending, box(document.getElementById("stage"))],
    [all("#marks .reach"), screen],
  ]) {
    for (const [n, part] of parts.entries()) {
      if (!isWithin(box(part), room)) problems.push(`${name(part)} is cut off`);
      for (const other of parts.slice(0, n))
        if (overlap(box(part), box(other))) problems.push(`${name(part)} overlaps ${name(other)}`);
    }
  }

  const used = panel.map(box);
  const height = Math.max(...used.map((b) => b.bottom)) - Math.min(...used.map((b) => b.top));
  if (height < 0.9 * innerHeight) problems.push(`only ${height} px of the height are used`);
  return problems;
};
