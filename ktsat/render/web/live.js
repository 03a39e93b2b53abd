// The live board, as an anywidget module. It shares two values with api/live.py:
//   question  { rows, closed, piece, start, mode, path, hint }, as _Question there describes it.
//             Every edit makes a new one.
//   answer    { board, headline, reason, question }, where the board is as board.js describes it.
//             It is shown only beside the question that it echoes.

const BOARD_SIDE = 480; // Pixels.
const CURSOR_WIDTH = 2; // Pixels.
const MAX_SIDE = 100; // Cells, as in api/live.py.
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const LAYOUT = `
  <div class="ktsat-bar">
    <label>Click to <select name="mode">
      <option value="edit">add or remove squares</option>
      <option value="start">set the start</option>
      <option value="play">play</option>
    </select></label>
    <label><input name="closed" type="checkbox"> closed</label>
    <label>piece <input name="piece" size="9"></label>
    <label>size
      <input name="height" type="number" min="1" max="${MAX_SIDE}"> x
      <input name="width" type="number" min="1" max="${MAX_SIDE}"></label>
    <button name="undo">Undo</button>
    <button name="hint">Hint</button>
  </div>
  <canvas tabindex="0" role="application"
    aria-label="The board. The arrow keys choose a cell, and Enter clicks it."></canvas>
  <p class="ktsat-headline" aria-live="polite"></p>
  <p class="ktsat-reason"></p>
  <p class="ktsat-legend"></p>`;

function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

// The unvisited squares that lie one move from the end of a path, but not a move to avoid.
function nextSquares(board, path) {
  const landings = new Set(leapsOf(board).map((leap) => landing(board, path.at(-1), leap)));
  for (const [one, other] of board.unused) {
    if (one === path.at(-1)) landings.delete(other);
    if (other === path.at(-1)) landings.delete(one);
  }
  return [...landings].filter((cell) => cell !== null && !path.includes(cell));
}

// Each of those as [cell, its onward moves], unless a hint has marked it.
function onwardCounts(board) {
  if (board.path.length === 0) return [];
  const marked = new Set(board.marks.flatMap((mark) => mark.cells));
  const unmarked = nextSquares(board, board.path).filter((cell) => !marked.has(cell));
  return unmarked.map((cell) => [cell, nextSquares(board, [...board.path, cell]).length]);
}

// One widget on the screen.
class LiveView {
  constructor(model, element) {
    element.classList.add("ktsat-live");
    element.dataset.lmSuppressShortcuts = "true"; // Or JupyterLab takes the arrow keys.
    element.innerHTML = LAYOUT;
    this.model = model;
    this.element = element;
    this.canvas = this.find("canvas");
    this.history = []; // The earlier questions, for Undo.
    this.brush = null; // SQUARE or HOLE, while the pointer is dragged.
    this.cursor = null; // [row, col], once the keyboard has chosen a cell.
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  control(name) {
    return this.find(`[name=${name}]`);
  }

  // Questions and answers

  get question() {
    return this.model.get("question");
  }

  get answer() {
    return this.model.get("answer");
  }

  isAnswered() {
    const echoed = this.answer.question ?? {};
    return Object.entries(this.question).every(([key, value]) => isSame(value, echoed[key]));
  }

  // Changes the question, as one step for Undo.
  ask(changes) {
    this.history.push(this.question);
    this.amend(changes);
  }

  // Changes the question, and leaves no step for Undo.
  amend(changes) {
    this.model.set("question", { ...this.question, hint: false, ...changes });
    this.model.save_changes();
  }

  // What to draw. Edits and steps of play show at once, and all else when its answer has come.
  board() {
    const { rows, mode, path, closed } = this.question;
    const isAnswered = this.isAnswered();
    const board = { ...this.answer.board, rows, editable: mode === "edit" };
    if (!isAnswered) Object.assign(board, { path: [], marks: [], forced: [], unused: [], numbers: [] });
    if (mode === "play") {
      board.path = path;
      board.closed = closed && isAnswered && board.closed;
    }
    return board;
  }

  // Showing

  refresh() {
    const board = this.board();
    const counts = this.question.mode === "play" ? onwardCounts(board) : [];
    drawBoard(this.canvas, board, board.path.length, counts, BOARD_SIDE);
    if (this.cursor) this.drawCursor(board);
    this.showWords();
    fillLegend(this.find(".ktsat-legend"), board.marks);
    this.showControls();
  }

  drawCursor(board) {
    const [row, col] = this.cursor;
    const size = this.canvas.width / DENSITY / widthOf(board);
    const inset = CURSOR_WIDTH / 2;
    const pen = this.canvas.getContext("2d");
    pen.strokeStyle = board.colours.ink;
    pen.lineWidth = CURSOR_WIDTH;
    pen.strokeRect(col * size + inset, row * size + inset, size - 2 * inset, size - 2 * inset);
  }

  showWords() {
    const words = this.isAnswered() ? this.answer : { headline: "Thinking\u2026", reason: "" };
    this.find(".ktsat-headline").textContent = words.headline;
    this.find(".ktsat-reason").textContent = words.reason;
  }

  showControls() {
    const question = this.question;
    this.showUnlessInUse("mode", question.mode);
    this.showUnlessInUse("piece", question.piece);
    this.showUnlessInUse("height", heightOf(question));
    this.showUnlessInUse("width", widthOf(question));
    this.control("closed").checked = question.closed;
    this.control("hint").hidden = question.mode !== "play";
    this.control("undo").disabled = this.history.length === 0;
  }

  showUnlessInUse(name, value) {
    const control = this.control(name);
    if (document.activeElement !== control) control.value = value;
  }

  // The pointer and the keyboard

  listenToBoard() {
    this.canvas.onpointerdown = (event) => this.onPointerDown(event);
    this.canvas.onpointermove = (event) => this.onPointerMove(event);
    this.canvas.onpointerup = () => this.liftBrush();
    this.canvas.onpointercancel = () => this.liftBrush();
    this.canvas.onkeydown = (event) => this.onKey(event);
  }

  onPointerDown(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.cursor = null;
    this.press(...this.placeUnder(event));
  }

  onPointerMove(event) {
    if (this.brush === null) return;
    const rows = this.painted(...this.placeUnder(event));
    if (rows) this.amend({ rows });
  }

  placeUnder(event) {
    const box = this.canvas.getBoundingClientRect();
    const row = ((event.clientY - box.top) / box.height) * heightOf(this.question);
    const col = ((event.clientX - box.left) / box.width) * widthOf(this.question);
    return [Math.floor(row), Math.floor(col)];
  }

  onKey(event) {
    if (event.key in ARROWS) this.moveCursor(ARROWS[event.key]);
    else if (event.key === "Enter" && this.cursor) this.press(...this.cursor);
    else return;
    this.liftBrush();
    event.preventDefault();
    event.stopPropagation();
    this.refresh();
  }

  moveCursor([down, right]) {
    if (this.cursor === null) {
      this.cursor = [0, 0];
      return;
    }
    const [row, col] = this.cursor;
    this.cursor = [modulo(row + down, heightOf(this.question)), modulo(col + right, widthOf(this.question))];
  }

  press(row, col) {
    const mode = this.question.mode;
    if (mode === "edit") {
      this.putBrushDown(row, col);
    } else if (isSquare(this.question, row, col)) {
      if (mode === "start") this.toggleStart([row, col]);
      else this.stepTo(cellAt(this.question, row, col));
    }
  }

  putBrushDown(row, col) {
    this.brush = isSquare(this.question, row, col) ? HOLE : SQUARE;
    const rows = this.painted(row, col);
    if (rows) this.ask({ rows });
  }

  liftBrush() {
    this.brush = null;
  }

  // The rows once the brush has touched this cell, or null if that changes nothing.
  painted(row, col) {
    const rows = [...this.question.rows];
    const before = rows[row]?.[col];
    if (before === undefined || before === this.brush) return null;
    rows[row] = rows[row].slice(0, col) + this.brush + rows[row].slice(col + 1);
    return rows;
  }

  toggleStart(place) {
    this.ask({ start: isSame(place, this.question.start) ? null : place });
  }

  stepTo(cell) {
    const path = this.question.path;
    if (path.length === 0 || nextSquares(this.board(), path).includes(cell)) {
      this.ask({ path: [...path, cell] });
    }
  }

  // The controls

  listenToControls() {
    this.control("mode").onchange = (event) => this.setMode(event.target.value);
    this.control("closed").onchange = (event) => this.ask({ closed: event.target.checked });
    this.onCommit("piece", () => this.setPiece(this.control("piece").value));
    this.onCommit("height", () => this.resize());
    this.onCommit("width", () => this.resize());
    this.control("undo").onclick = () => this.amend({ ...this.history.pop(), hint: false });
    this.control("hint").onclick = () => this.amend({ hint: true });
  }

  // JupyterLab swallows the Enter that would commit a field, so this watches for the key's release too.
  onCommit(name, action) {
    this.control(name).onchange = action;
    this.control(name).onkeyup = (event) => {
      if (event.key === "Enter") action();
    };
  }

  // Play begins at the start, if there is one.
  setMode(mode) {
    const start = this.question.start;
    const path = [];
    if (start && isSquare(this.question, ...start)) path.push(cellAt(this.question, ...start));
    this.ask({ mode, path });
  }

  setPiece(piece) {
    if (piece !== this.question.piece) this.ask({ piece, path: [] });
  }

  // The holes stay where they are, and new cells are squares.
  resize() {
    const height = this.sideIn("height");
    const width = this.sideIn("width");
    const rows = [];
    for (let row = 0; row < height; row++) {
      const kept = this.question.rows[row] ?? "";
      rows.push(kept.padEnd(width, SQUARE).slice(0, width));
    }
    this.ask({ rows, path: [] });
  }

  sideIn(name) {
    return clamp(Math.floor(Number(this.control(name).value)), 1, MAX_SIDE);
  }
}

function render({ model, el }) {
  const view = new LiveView(model, el);
  view.listenToBoard();
  view.listenToControls();
  model.on("change:question", () => view.refresh());
  model.on("change:answer", () => view.refresh());
  view.refresh();
}

export default { render };
