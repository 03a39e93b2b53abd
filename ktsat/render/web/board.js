// Draws the live board on a canvas. It stands in front of live.js, in one module with it.
//
// A cell is a number: the cells are counted from 0 in reading order, holes included.
// A board is what canvas_data in html.py makes:
//   rows      A string for each row, in which "#" is a square and "." a hole.
//   wrap      "cylinder", "torus", "mobius", "klein" or null.
//   leaps     The piece's leaps as [down, right], one of each two opposite ones.
//   path      The cells of the tour, in order.
//   closed    Whether the path returns to its start.
//   marks     Each is { symbol, meaning, fill, ink, cells }.
//   forced    Moves to draw in ink, as [from, to].
//   unused    Moves that the tour may not make, likewise. They are drawn in the colour of the end.
//   numbers   Numbers to write on squares, as [cell, number].
//   ramp      64 colours as [red, green, blue], from the first step to the last.
//   colours   { light, dark, edge, ink, start, end }.
//   editable  Whether a hole shows a dot to click on. live.js sets it.

const SQUARE = "#";
const HOLE = ".";

const PAPER = "#fff";
const DOT_COLOUR = "#d1d5db";
const COUNT_COLOUR = "#f0e442";
const LINE_SHADES = 46; // Lines stop short of the ramp's yellow, which paper swallows.
const MOST_LEGEND_ENTRIES = 12;
const MOST_CELLS_AS_SHAPES = 15000;
const DENSITY = 2; // Canvas pixels to a pixel of the page, for sharp screens.

// In pixels.
const LONGEST_CANVAS = 4000;
const SMALLEST_SQUARE = 8;
const LARGEST_SQUARE = 56;
const LABELS_FROM = 22; // The side of a square that has room for text.
const THINNEST_LINE = 1.2;
const DOT_RADIUS = 1.5;
const SMALLEST_START = 4;
const SMALLEST_END = 3.5;
const ZOOM_UP_TO = 800;
const THINNEST_STRIP = 24;

// In sides of a square.
const LINE_WIDTH = 1 / 18;
const RADIUS = { square: 0.5, mark: 0.46, count: 0.34, start: 0.3, step: 0.28, end: 0.27 };
const FONT_SIZE = { step: 0.3, symbol: 0.4, count: 0.4, number: 0.42 };
const WIDEST_LABEL = 0.62;

// Cells and moves

function heightOf(board) {
  return board.rows.length;
}

function widthOf(board) {
  return board.rows[0].length;
}

function cellAt(board, row, col) {
  return row * widthOf(board) + col;
}

function placeOf(board, cell) {
  return [Math.floor(cell / widthOf(board)), cell % widthOf(board)];
}

function isSquare(board, row, col) {
  return board.rows[row]?.[col] === SQUARE;
}

// Unlike %, this is never negative.
function modulo(value, size) {
  return ((value % size) + size) % size;
}

// The square that a leap leads to, or null. This is all that the scripts know of seams.
function landing(board, cell, [down, right]) {
  const [fromRow, fromCol] = placeOf(board, cell);
  let row = fromRow + down;
  let col = fromCol + right;
  if (turnsOver(board, col)) row = heightOf(board) - 1 - row;
  if (board.wrap === "torus" || board.wrap === "klein") row = modulo(row, heightOf(board));
  if (board.wrap) col = modulo(col, widthOf(board));
  return isSquare(board, row, col) ? cellAt(board, row, col) : null;
}

// Whether the way to this column, which may lie off the board, turns the rows upside down.
function turnsOver(board, col) {
  const twists = board.wrap === "mobius" || board.wrap === "klein";
  return twists && Math.floor(col / widthOf(board)) % 2 !== 0;
}

function leapsOf(board) {
  return board.leaps.flatMap(([down, right]) => [[down, right], [-down, -right]]);
}

// The legend

function fillLegend(element, marks) {
  const distinct = new Map();
  for (const mark of marks.slice(0, MOST_LEGEND_ENTRIES)) {
    distinct.set(mark.symbol + mark.meaning, mark);
  }
  element.replaceChildren();
  for (const mark of distinct.values()) {
    element.append(legendKey(mark), ` ${mark.meaning} \u2003`);
  }
}

function legendKey(mark) {
  const key = document.createElement("b");
  key.textContent = mark.symbol;
  key.style.cssText = `background: ${mark.fill}; color: ${mark.ink}; padding: 0 0.4em`;
  return key;
}

// The board as shapes

// Draws the first `steps` of the path, and `counts` as [cell, number]. It aims for `side` pixels.
function drawBoard(canvas, board, steps, counts, side) {
  const longer = Math.max(heightOf(board), widthOf(board));
  const size = clamp(Math.floor(side / longer), SMALLEST_SQUARE, LARGEST_SQUARE);
  if (heightOf(board) * widthOf(board) > MOST_CELLS_AS_SHAPES || longer * size > LONGEST_CANVAS) {
    drawPixels(canvas, board, steps);
    return;
  }
  const painter = new Painter(canvas, board, size);
  const path = board.path.slice(0, steps);
  drawSquares(painter, board);
  drawFigure(painter, board, path);
  drawLine(painter, board, path);
  drawSteps(painter, board, path);
  drawCounts(painter, board, counts);
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

function drawSquares(painter, board) {
  const half = RADIUS.square * painter.size;
  for (let cell = 0; cell < heightOf(board) * widthOf(board); cell++) {
    const [row, col] = placeOf(board, cell);
    if (isSquare(board, row, col)) {
      const isLight = (row + col) % 2 === 0;
      painter.box(cell, isLight ? board.colours.light : board.colours.dark, half);
    } else {
      painter.box(cell, PAPER, half);
      if (board.editable) painter.disc(cell, DOT_COLOUR, DOT_RADIUS);
    }
  }
}

// The marks, the forced moves and the numbers. A symbol gives way to a number or a step.
function drawFigure(painter, board, path) {
  for (const mark of board.marks) {
    for (const cell of mark.cells) painter.box(cell, mark.fill, RADIUS.mark * painter.size);
  }
  for (const [from, to] of board.forced) painter.move(from, to, board.colours.ink);
  for (const [from, to] of board.unused) painter.move(from, to, board.colours.end);
  const numbers = new Map(board.numbers);
  const taken = new Set([...numbers.keys(), ...path]);
  for (const mark of board.marks) {
    for (const cell of mark.cells) {
      if (!taken.has(cell)) painter.label(cell, mark.symbol, mark.ink, FONT_SIZE.symbol);
    }
  }
  for (const [cell, number] of numbers) painter.label(cell, number, board.colours.ink, FONT_SIZE.number);
}

function drawLine(painter, board, path) {
  for (let step = 1; step < path.length; step++) {
    painter.move(path[step - 1], path[step], lineColour(board, step));
  }
  const isWhole = path.length === board.path.length;
  if (board.closed && isWhole && path.length > 2) {
    painter.move(path.at(-1), path[0], lineColour(board, path.length));
  }
}

function lineColour(board, step) {
  const [red, green, blue] = board.ramp[Math.floor((LINE_SHADES * step) / board.path.length)];
  return `rgb(${red}, ${green}, ${blue})`;
}

function drawSteps(painter, board, path) {
  const size = painter.size;
  for (const [index, cell] of path.entries()) {
    let ink = PAPER;
    if (index === 0) {
      painter.disc(cell, board.colours.start, Math.max(SMALLEST_START, RADIUS.start * size));
    } else if (index === path.length - 1) {
      painter.box(cell, board.colours.end, Math.max(SMALLEST_END, RADIUS.end * size));
    } else if (painter.writesLabels) {
      painter.disc(cell, PAPER, RADIUS.step * size);
      ink = board.colours.ink;
    }
    painter.label(cell, index + 1, ink, FONT_SIZE.step);
  }
}

function drawCounts(painter, board, counts) {
  for (const [cell, count] of counts) {
    painter.disc(cell, COUNT_COLOUR, RADIUS.count * painter.size);
    painter.label(cell, count, board.colours.ink, FONT_SIZE.count);
  }
}

// Clears a canvas and fits it to a board, at `size` pixels a square. It then paints shapes on cells.
class Painter {
  constructor(canvas, board, size) {
    canvas.width = DENSITY * widthOf(board) * size;
    canvas.height = DENSITY * heightOf(board) * size;
    canvas.style.width = `${widthOf(board) * size}px`;
    canvas.style.objectFit = "contain";
    this.board = board;
    this.size = size;
    this.writesLabels = size >= LABELS_FROM;
    this.leaps = leapsOf(board);
    this.pen = canvas.getContext("2d");
    this.pen.scale(DENSITY, DENSITY);
    this.pen.textAlign = "center";
    this.pen.textBaseline = "middle";
    this.pen.lineCap = "round";
  }

  centre(cell) {
    const [row, col] = placeOf(this.board, cell);
    return [(col + 0.5) * this.size, (row + 0.5) * this.size];
  }

  box(cell, fill, half) {
    const [x, y] = this.centre(cell);
    this.pen.fillStyle = fill;
    this.pen.fillRect(x - half, y - half, 2 * half, 2 * half);
  }

  disc(cell, fill, radius) {
    const [x, y] = this.centre(cell);
    this.pen.fillStyle = fill;
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  label(cell, text, ink, fontSize) {
    if (!this.writesLabels) return;
    const [x, y] = this.centre(cell);
    this.pen.fillStyle = ink;
    this.pen.font = `600 ${fontSize * this.size}px Helvetica, Arial, sans-serif`;
    this.pen.fillText(text, x, y, WIDEST_LABEL * this.size);
  }

  move(from, to, colour) {
    const [down, right] = this.leaps.find((leap) => landing(this.board, from, leap) === to) ?? [0, 0];
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = Math.max(THINNEST_LINE, LINE_WIDTH * this.size);
    this.pen.beginPath();
    // Drawn from both ends, a move that wraps leaves by one edge and comes in by the other.
    this.traceLeap(from, down, right);
    const [, col] = placeOf(this.board, from);
    this.traceLeap(to, turnsOver(this.board, col + right) ? down : -down, -right);
    this.pen.stroke();
  }

  traceLeap(cell, down, right) {
    const [x, y] = this.centre(cell);
    this.pen.moveTo(x, y);
    this.pen.lineTo(x + right * this.size, y + down * this.size);
  }
}

// The board as pixels

// Where squares are too small for lines, each is a pixel, coloured by its step.
function drawPixels(canvas, board, steps) {
  fitForPixels(canvas, board);
  const { width, height } = canvas;
  const pen = canvas.getContext("2d");
  const image = pen.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const shades = board.ramp.map(packed);
  pixels.fill(HOLE_PIXEL);
  for (let step = 0; step < board.path.length; step++) {
    const [row, col] = placeOf(board, board.path[step]);
    const x = Math.floor((col * width) / widthOf(board));
    const y = Math.floor((row * height) / heightOf(board));
    const shade = shades[Math.floor((step * shades.length) / board.path.length)];
    pixels[y * width + x] = step < steps ? shade : UNVISITED_PIXEL;
  }
  pen.putImageData(image, 0, 0);
}

// A side that is too long for a canvas is squeezed, and a small board is enlarged.
function fitForPixels(canvas, board) {
  const longer = Math.max(heightOf(board), widthOf(board));
  const stride = Math.ceil(longer / LONGEST_CANVAS);
  const squeezed = (cells) => (cells > LONGEST_CANVAS ? Math.ceil(cells / stride) : cells);
  canvas.width = squeezed(widthOf(board));
  canvas.height = squeezed(heightOf(board));
  const zoom = Math.max(1, Math.floor(ZOOM_UP_TO / longer));
  const width = Math.max(THINNEST_STRIP, canvas.width * zoom);
  const height = Math.max(THINNEST_STRIP, canvas.height * zoom);
  canvas.style.cssText = `width: ${width}px; height: ${height}px; image-rendering: pixelated`;
}

// An opaque colour as the one number that an image holds for a pixel.
function packed([red, green, blue]) {
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

const HOLE_PIXEL = packed([255, 255, 255]);
const UNVISITED_PIXEL = packed([227, 220, 205]); // The colour of a dark square.
