// The board that takes the clicks. It stands in front of live.js, in one module with it.
// It shows a card of render/live.py, and tells which cells the user touches. All that it draws itself is a
// wash over those cells until their picture comes, and the keyboard's cursor.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const CELLS_IN_SIGHT = 3; // Round the latest step, on a board that scrolls.

const SURFACE = `
  <div class="ktsat-surface" tabindex="0" role="application"
    aria-label="The board. The arrow keys choose a cell, and Enter clicks it.">
    <div class="ktsat-picture"></div>
    <svg class="ktsat-touched" aria-hidden="true">
      <path class="ktsat-removed"/><path class="ktsat-added"/><path class="ktsat-pressed"/><path class="ktsat-cursor"/>
    </svg>
  </div>`;

// The cells after one, up to another, so that a fast drag skips none.
function cellsBetween([row, col], [lastRow, lastCol]) {
  const count = Math.max(Math.abs(lastRow - row), Math.abs(lastCol - col));
  return Array.from({ length: count }, (_, index) => {
    const part = (index + 1) / count;
    return [Math.round(row + part * (lastRow - row)), Math.round(col + part * (lastCol - col))];
  });
}

// On a Mac, a click with Ctrl is a right click.
function isPlainClick(event) {
  return event.button === 0 && !event.ctrlKey;
}

function isShortcut(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

class Surface {
  // `view` has report(event), isPainting(), and the events that are `pending`.
  constructor(frame, view) {
    frame.innerHTML = SURFACE;
    this.frame = frame;
    this.view = view;
    this.element = frame.firstElementChild;
    this.card = null;
    this.rows = [];
    this.stroke = null; // The event that a drag is making.
    this.last = null; // The cell under that drag.
    this.cursor = null;
    this.element.onpointerdown = (event) => this.onPointerDown(event);
    this.element.onpointermove = (event) => this.onPointerMove(event);
    this.element.onpointerup = this.element.onpointercancel = (event) => this.onPointerUp(event);
    this.element.onclick = (event) => this.onClick(event);
    this.element.onkeydown = (event) => this.onKey(event);
  }

  find(name) {
    return this.element.querySelector(`.ktsat-${name}`);
  }

  // Showing

  show(card, rows) {
    const isNew = card.board !== this.card?.board;
    this.card = card;
    this.rows = rows;
    if (this.cursor && !this.holds(this.cursor)) this.cursor = null;
    if (!isNew) return;
    this.find("picture").innerHTML = card.board;
    const picture = this.find("picture").firstElementChild;
    this.width = picture.viewBox.baseVal.width;
    this.find("touched").setAttribute("viewBox", picture.getAttribute("viewBox"));
    Object.assign(this.element.style, { width: `${this.width}px`, minWidth: `${card.narrowest}px` });
    this.frame.classList.toggle("ktsat-scrolls", card.narrowest > 0);
    if (card.focus) this.bringIntoSight(card.focus);
  }

  showTouched() {
    const events = [...this.view.pending, this.stroke ?? {}];
    const painted = (square) => events.flatMap((event) => (event.square === square ? event.cells : []));
    this.outline("removed", painted(false));
    this.outline("added", painted(true));
    this.outline("pressed", events.flatMap((event) => (event.cell ? [event.cell] : [])));
    this.outline("cursor", this.cursor ? [this.cursor] : []);
  }

  outline(name, cells) {
    const boxes = cells.map((cell) => `M${this.cornerOf(cell)}h${this.side}v${this.side}h${-this.side}z`);
    this.find(name).setAttribute("d", boxes.join(""));
  }

  bringIntoSight([x, y]) {
    const zoom = this.element.clientWidth / this.width;
    const margin = CELLS_IN_SIGHT * this.side;
    const scrolled = (now, at, room) => Math.min(Math.max(now, (at + margin) * zoom - room), (at - margin) * zoom);
    this.frame.scrollLeft = scrolled(this.frame.scrollLeft, x, this.frame.clientWidth);
    this.frame.scrollTop = scrolled(this.frame.scrollTop, y, this.frame.clientHeight);
  }

  // Cells

  get side() {
    return this.card.bounds[3] / this.rows.length;
  }

  cornerOf([row, col]) {
    const [left, top] = this.card.bounds;
    return [left + col * this.side, top + row * this.side];
  }

  cellUnder(event) {
    const box = this.element.getBoundingClientRect();
    const zoom = box.width / this.width;
    const [left, top] = this.card.bounds;
    const row = ((event.clientY - box.top) / zoom - top) / this.side;
    const col = ((event.clientX - box.left) / zoom - left) / this.side;
    return [Math.floor(row), Math.floor(col)];
  }

  holds([row, col]) {
    return this.rows[row]?.[col] !== undefined;
  }

  // As the user sees it, with the edits that are still on their way.
  isSquare([row, col]) {
    const covers = (event) => event.cells?.some((cell) => cell[0] === row && cell[1] === col);
    return this.view.pending.findLast(covers)?.square ?? this.rows[row][col] === "#";
  }

  strokeFrom(cell) {
    return { kind: "paint", cells: [cell], square: !this.isSquare(cell) };
  }

  // Input

  onPointerDown(event) {
    this.cursor = null;
    const cell = this.cellUnder(event);
    if (!isPlainClick(event) || !event.isPrimary || !this.view.isPainting() || !this.holds(cell)) return;
    this.element.setPointerCapture(event.pointerId);
    this.stroke = this.strokeFrom(cell);
    this.last = cell;
    this.showTouched();
  }

  onPointerMove(event) {
    if (!this.stroke || !event.isPrimary) return;
    // A busy browser joins several moves in one event, and a curve would be cut short.
    for (const move of [...(event.getCoalescedEvents?.() ?? []), event]) {
      const cell = this.cellUnder(move);
      this.stroke.cells.push(...cellsBetween(this.last, cell).filter((each) => this.holds(each)));
      this.last = cell;
    }
    this.showTouched();
  }

  onPointerUp(event) {
    if (!this.stroke || !event.isPrimary) return;
    const stroke = this.stroke;
    this.stroke = null;
    this.view.report(stroke);
  }

  // A click, unlike a touch, does not come of scrolling.
  onClick(event) {
    const cell = this.cellUnder(event);
    if (isPlainClick(event) && !this.view.isPainting() && this.holds(cell)) this.view.report({ kind: "press", cell });
  }

  onKey(event) {
    if (isShortcut(event)) return;
    if (event.key in ARROWS) this.moveCursor(ARROWS[event.key]);
    else if (event.key !== "Enter" || !this.cursor) return;
    else if (this.view.isPainting()) this.view.report(this.strokeFrom(this.cursor));
    else this.view.report({ kind: "press", cell: this.cursor });
    event.preventDefault();
    event.stopPropagation();
  }

  moveCursor([down, right]) {
    const [height, width] = [this.rows.length, this.rows[0].length];
    if (this.cursor === null) this.cursor = [0, 0];
    else this.cursor = [(this.cursor[0] + down + height) % height, (this.cursor[1] + right + width) % width];
    this.bringIntoSight(this.cornerOf(this.cursor));
    this.showTouched();
  }
}
