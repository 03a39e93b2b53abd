// Draws a board on a canvas, for the player and the live board. A cell is row * cols + col.

function landing(board, cell, down, right) {
  const rows = board.rows.length, cols = board.rows[0].length;
  let row = Math.floor(cell / cols) + down, col = (cell % cols) + right;
  if (board.wrap === "torus") row = ((row % rows) + rows) % rows;
  if (board.wrap) col = ((col % cols) + cols) % cols;
  return board.rows[row]?.[col] === "#" ? row * cols + col : -1;
}

function leapsOf(board) {
  return board.leaps.flatMap(([down, right]) => [[down, right], [-down, -right]]);
}

function fillLegend(element, marks) {
  const entries = new Map(marks.slice(0, 12).map((mark) => [mark.symbol + mark.meaning, mark]));
  element.replaceChildren(...[...entries.values()].flatMap((mark) => {
    const key = document.createElement("b");
    key.textContent = mark.symbol;
    key.style.cssText = `background: ${mark.fill}; color: ${mark.ink}; padding: 0 0.4em`;
    return [key, ` ${mark.meaning} \u2003`];
  }));
}

// Where squares are too small for lines, each is a pixel, coloured by its step.
function drawPixels(canvas, board, shown) {
  const rows = board.rows.length, cols = board.rows[0].length;
  const pen = canvas.getContext("2d"), zoom = Math.max(1, Math.floor(800 / Math.max(rows, cols)));
  const stride = Math.ceil(Math.max(rows, cols) / 4000);
  const width = Math.ceil(cols / (cols > 4000 ? stride : 1)), height = Math.ceil(rows / (rows > 4000 ? stride : 1));
  Object.assign(canvas, { width, height });
  canvas.style.cssText = `width: ${Math.max(24, width * zoom)}px; height: ${Math.max(24, height * zoom)}px; image-rendering: pixelated`;
  const image = pen.createImageData(width, height), pixels = new Uint32Array(image.data.buffer).fill(0xffffffff);
  const shades = board.ramp.map(([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red);
  board.path.forEach((cell, step) => {
    const pixel = Math.floor((Math.floor(cell / cols) * height) / rows) * width + Math.floor(((cell % cols) * width) / cols);
    pixels[pixel] = step < shown ? shades[Math.floor((step * shades.length) / board.path.length)] : 0xffcddce3;
  });
  pen.putImageData(image, 0, 0);
}

function drawBoard(canvas, board, shown, counts = [], side = 560) {
  const rows = board.rows.length, cols = board.rows[0].length, colours = board.colours;
  const size = Math.min(56, Math.max(8, Math.floor(side / Math.max(rows, cols))));
  if (rows * cols > 15000 || Math.max(rows, cols) * size > 4000) return drawPixels(canvas, board, shown);
  Object.assign(canvas, { width: 2 * cols * size, height: 2 * rows * size });
  canvas.style.width = `${cols * size}px`;
  canvas.style.objectFit = "contain";
  const pen = canvas.getContext("2d");
  pen.scale(2, 2);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineCap: "round" });
  const centre = (cell) => [((cell % cols) + 0.5) * size, (Math.floor(cell / cols) + 0.5) * size];
  const box = (cell, fill, half = size / 2) => {
    const [x, y] = centre(cell);
    pen.fillStyle = fill;
    pen.fillRect(x - half, y - half, 2 * half, 2 * half);
  };
  const disc = (cell, fill, radius) => {
    pen.beginPath();
    pen.arc(...centre(cell), radius, 0, 2 * Math.PI);
    pen.fillStyle = fill;
    pen.fill();
  };
  const label = (cell, text, ink, scale = 0.3) => {
    Object.assign(pen, { fillStyle: ink, font: `600 ${size * scale}px Helvetica, Arial, sans-serif` });
    if (size >= 22) pen.fillText(text, ...centre(cell), 0.62 * size);
  };
  const leaps = leapsOf(board);
  const move = (from, to, colour) => {
    const [down, right] = leaps.find((leap) => landing(board, from, ...leap) === to) ?? [0, 0];
    Object.assign(pen, { strokeStyle: colour, lineWidth: Math.max(1.2, size / 18) });
    pen.beginPath();
    // Drawn from both ends, a move that wraps leaves by one edge and comes in by the other.
    for (const [[x, y], way] of [[centre(from), size], [centre(to), -size]]) {
      pen.moveTo(x, y);
      pen.lineTo(x + right * way, y + down * way);
    }
    pen.stroke();
  };

  for (let cell = 0; cell < rows * cols; cell++) {
    const row = Math.floor(cell / cols), col = cell % cols, square = board.rows[row][col] === "#";
    box(cell, square ? ((row + col) % 2 ? colours.dark : colours.light) : "#fff");
    if (!square && board.editable) disc(cell, "#d1d5db", 1.5);
  }
  for (const mark of board.marks) for (const cell of mark.cells) box(cell, mark.fill, 0.46 * size);
  for (const [from, to] of board.forced) move(from, to, colours.ink);
  const path = board.path.slice(0, shown), numbers = new Map(board.numbers), visited = new Set(path);
  for (const mark of board.marks) {
    for (const cell of mark.cells) if (!numbers.has(cell) && !visited.has(cell)) label(cell, mark.symbol, mark.ink, 0.4);
  }
  for (const [cell, number] of numbers) label(cell, number, colours.ink, 0.42);
  const shade = (step) => `rgb(${board.ramp[Math.floor((46 * step) / board.path.length)]})`;
  path.forEach((cell, step) => step && move(path[step - 1], cell, shade(step)));
  if (board.closed && path.length > 2 && shown >= board.path.length) move(path.at(-1), path[0], shade(path.length));
  path.forEach((cell, step) => {
    const last = step === path.length - 1;
    if (!step) disc(cell, colours.start, Math.max(4, 0.3 * size));
    else if (last) box(cell, colours.end, Math.max(3.5, 0.27 * size));
    else if (size >= 22) disc(cell, "#fff", 0.28 * size);
    label(cell, step + 1, !step || last ? "#fff" : colours.ink);
  });
  for (const [cell, count] of counts) {
    disc(cell, "#f0e442", 0.34 * size);
    label(cell, count, colours.ink, 0.4);
  }
}
