// The live board. Every edit is a new `question`; an `answer` is shown only beside the question that it echoes.

const LAYOUT = `
  <div class="ktsat-bar">
    <label>Click to <select name="mode">
      <option value="edit">add or remove squares</option><option value="start">set the start</option><option value="play">play</option>
    </select></label>
    <label><input name="closed" type="checkbox"> closed</label>
    <label>piece <input name="piece" size="9"></label>
    <label>size <input name="height" type="number" min="1" max="100"> x <input name="width" type="number" min="1" max="100"></label>
    <button name="undo">Undo</button><button name="hint">Hint</button>
  </div>
  <canvas tabindex="0" role="application" aria-label="The board. The arrow keys choose a cell, and Enter clicks it."></canvas>
  <p class="ktsat-headline" aria-live="polite"></p><p class="ktsat-reason"></p><p class="ktsat-legend"></p>`;

function render({ model, el }) {
  el.classList.add("ktsat-live");
  el.innerHTML = LAYOUT;
  const find = (selector) => el.querySelector(selector), control = (name) => find(`[name=${name}]`);
  const canvas = find("canvas"), question = () => model.get("question"), history = [];
  let painting = null, cursor = null;

  function ask(changes, remember = true) {
    if (remember) history.push(question());
    model.set("question", { ...question(), hint: false, ...changes });
    model.save_changes();
  }

  function isAnswered() {
    const asked = model.get("answer").question ?? {}, now = question();
    return Object.keys(now).every((key) => JSON.stringify(now[key]) === JSON.stringify(asked[key]));
  }

  function board() {
    const now = question(), known = { ...model.get("answer").board, rows: now.rows, editable: now.mode === "edit" };
    const shown = isAnswered() ? known : { ...known, path: [], marks: [], forced: [], numbers: [] };
    return now.mode === "play" ? { ...shown, path: now.path, closed: now.closed && isAnswered() && known.closed } : shown;
  }

  function reach(cell, path) {
    const shown = board();
    return [...new Set(leapsOf(shown).map((leap) => landing(shown, cell, ...leap)))].filter((each) => each >= 0 && !path.includes(each));
  }

  function refresh() {
    const now = question(), answer = model.get("answer"), shown = board(), playing = now.mode === "play";
    const counts = playing && now.path.length ? reach(now.path.at(-1), now.path).map((cell) => [cell, reach(cell, [...now.path, cell]).length]) : [];
    const hinted = new Set(shown.marks.flatMap((mark) => mark.cells));
    drawBoard(canvas, shown, shown.path.length, counts.filter(([cell]) => !hinted.has(cell)), 480);
    if (cursor) {
      const size = canvas.width / 2 / now.rows[0].length, pen = canvas.getContext("2d");
      Object.assign(pen, { strokeStyle: shown.colours.ink, lineWidth: 2 });
      pen.strokeRect(cursor[1] * size + 1, cursor[0] * size + 1, size - 2, size - 2);
    }
    find(".ktsat-headline").textContent = isAnswered() ? answer.headline : "Thinking\u2026";
    find(".ktsat-reason").textContent = isAnswered() ? answer.reason : "";
    fillLegend(find(".ktsat-legend"), shown.marks);
    control("closed").checked = now.closed;
    for (const [name, value] of Object.entries({ mode: now.mode, piece: now.piece, height: now.rows.length, width: now.rows[0].length })) {
      if (document.activeElement !== control(name)) control(name).value = value;
    }
    control("hint").hidden = !playing;
    control("undo").disabled = !history.length;
  }

  function paint(row, col, remember) {
    const rows = [...question().rows];
    if (rows[row]?.[col] === undefined || rows[row][col] === painting) return;
    rows[row] = rows[row].slice(0, col) + painting + rows[row].slice(col + 1);
    ask({ rows }, remember);
  }

  function press(row, col) {
    const now = question(), cell = row * now.rows[0].length + col, square = now.rows[row]?.[col] === "#";
    if (now.mode === "edit") {
      painting = square ? "." : "#";
      paint(row, col, true);
    } else if (square && now.mode === "start") {
      ask({ start: String(now.start) === String([row, col]) ? null : [row, col] });
    } else if (square && (!now.path.length || reach(now.path.at(-1), now.path).includes(cell))) {
      ask({ path: [...now.path, cell] });
    }
  }

  function cellAt(event) {
    const box = canvas.getBoundingClientRect(), rows = question().rows;
    return [((event.clientY - box.top) / box.height) * rows.length, ((event.clientX - box.left) / box.width) * rows[0].length].map(Math.floor);
  }

  function resize() {
    const [height, width] = ["height", "width"].map((name) => Math.max(1, Math.min(100, Math.floor(control(name).value) || 1)));
    ask({ rows: Array.from({ length: height }, (_, row) => (question().rows[row] ?? "").padEnd(width, "#").slice(0, width)), path: [] });
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    cursor = null;
    press(...cellAt(event));
  };
  canvas.onpointermove = (event) => painting && paint(...cellAt(event), false);
  canvas.onpointerup = canvas.onpointercancel = () => (painting = null);
  canvas.onkeydown = (event) => {
    const way = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key], rows = question().rows;
    if (way) cursor = [rows.length, rows[0].length].map((size, axis) => ((cursor ? cursor[axis] + way[axis] : 0) + size) % size);
    else if (event.key === "Enter" && cursor) press(...cursor);
    else return;
    painting = null;
    event.preventDefault();
    event.stopPropagation();
    refresh();
  };
  el.dataset.lmSuppressShortcuts = "true"; // Or JupyterLab takes the arrow keys.
  control("mode").onchange = (event) => {
    const { start, rows } = question();
    ask({ mode: event.target.value, path: start && rows[start[0]]?.[start[1]] === "#" ? [start[0] * rows[0].length + start[1]] : [] });
  };
  control("closed").onchange = (event) => ask({ closed: event.target.checked });
  control("piece").onchange = (event) => event.target.value === question().piece || ask({ piece: event.target.value, path: [] });
  control("height").onchange = control("width").onchange = resize;
  // JupyterLab swallows the Enter that would commit a field.
  for (const name of ["piece", "height", "width"]) {
    control(name).onkeyup = (event) => event.key === "Enter" && event.target.onchange(event);
  }
  control("undo").onclick = () => ask({ ...history.pop(), hint: false }, false);
  control("hint").onclick = () => ask({ hint: true }, false);
  model.on("change:question", refresh);
  model.on("change:answer", refresh);
  refresh();
}

export default { render };
