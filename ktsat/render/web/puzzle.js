// A puzzle to play. The page defines `puzzle`, in which a square is its index in `names`:
//   key        Under which the work on this puzzle, and no other, is stored.
//   names      Of each square.
//   places     Of each square, its centre as percentages of the stage.
//   given      Pairs of a square and its step. The stage shows these already.
//   moves      For each move, its two squares and its line as SVG.
//   aMove      Such as "a knight's move".
//   closed, use, avoid, sums, symmetry    The rules, for mistakes.js.
//   unchecked  The words of each rule that the page cannot judge.

const MOST_MISTAKES_SAID = 3;
const MOST_UNDOS = 5000; // Storage is small.
const MOST_DIGITS = String(size).length;
const PAUSE = 1000; // Milliseconds. A digit that comes later begins a new number.
const ASIDE_COST = 3; // An arrow key prefers a square straight ahead to a nearer one at the side.

const stage = document.getElementById("stage");
const note = document.getElementById("note");
const numberField = document.getElementById("number");
const [wayButton, eraseButton, undoButton, restartButton] = ["way", "erase", "undo", "restart"].map((id) =>
  document.getElementById(id),
);
const given = new Map(puzzle.given);
const buttons = puzzle.places.map(buttonAt);

// The work is { numbers, chosen, next, way, history }. `next` is what a tap writes, and `way` is 1 or -1.
// The history is stored with the rest, so that Undo takes back the latest change, whichever tab made it.
// Each entry has the `chosen`, `next` and `way` before a change, and the pairs of a square and its `old` number.
let work = storedWork() ?? { ...freshWork(), history: [] };
let typed = null; // The digits that the chosen square has just been given, while more may follow.
let typedAt = 0;

function freshWork() {
  const numbers = puzzle.names.map((_, square) => given.get(square) ?? null);
  const [chosen] = puzzle.given[0] ?? [0];
  return { numbers, chosen, ...countingOn(numbers, 0, 1) };
}

// Storing

function storedWork() {
  try {
    const stored = { history: [], ...JSON.parse(localStorage.getItem(puzzle.key)) };
    return isSound(stored) ? stored : null;
  } catch {
    return null; // Storage is refused, or holds something else.
  }
}

function isEntry(number) {
  return number === null || Number.isInteger(number);
}

function isSquare(square) {
  return Number.isInteger(square) && square in puzzle.names;
}

function isSound({ numbers, history, ...cursor }) {
  const isCursor = ({ chosen, next, way }) => isSquare(chosen) && isEntry(next) && Math.abs(way) === 1;
  const isOld = ([square, number]) => isSquare(square) && !given.has(square) && isEntry(number);
  const keepsClues = puzzle.given.every(([square, step]) => numbers[square] === step);
  const isWhole = numbers.length === size && numbers.every(isEntry) && keepsClues;
  return isWhole && isCursor(cursor) && history.every((entry) => isCursor(entry) && entry.old.every(isOld));
}

function store() {
  try {
    localStorage.setItem(puzzle.key, JSON.stringify(work));
  } catch {
    document.getElementById("unsaved").hidden = false;
  }
}

// Another tab may have played on. Without this, the next move here would wipe that out.
function catchUp() {
  work = storedWork() ?? work;
  typed = null;
  show();
}

// Playing

// The first number that is still missing beyond this one, going round at the ends.
function missingAfter(numbers, number, way) {
  const written = new Set(numbers);
  for (let ahead = 1; ahead <= size; ahead++) {
    const candidate = stepAt(number + way * ahead);
    if (!written.has(candidate)) return candidate;
  }
  return null;
}

function stepAt(number) {
  return ((((number - 1) % size) + size) % size) + 1;
}

// Counting keeps its way, unless that runs off the end of an open tour while numbers are missing behind.
function countingOn(numbers, number, way) {
  const next = missingAfter(numbers, number, way);
  const runsOff = next !== null && !puzzle.closed && (next - number) * way < 0;
  return runsOff ? { next: missingAfter(numbers, number, -way), way: -way } : { next, way };
}

// From a number that is tapped, counting goes to the side on which its neighbour is missing.
function wayFrom(number) {
  const isOpen = (way) => (puzzle.closed || isStep(number + way)) && !work.numbers.includes(stepAt(number + way));
  return !isOpen(work.way) && isOpen(-work.way) ? -work.way : work.way;
}

function change(changes) {
  work = { ...work, ...changes };
  typed = null;
  store();
  show();
}

// Before a change to these squares.
function remember(squares) {
  const { numbers, chosen, next, way, history } = work;
  const entry = { chosen, next, way, old: squares.map((square) => [square, numbers[square]]) };
  work = { ...work, history: [...history.slice(1 - MOST_UNDOS), entry] };
}

function withNumber(square, number) {
  return work.numbers.map((old, each) => (each === square ? number : old));
}

function write(square, number, way = work.way) {
  const numbers = withNumber(square, number);
  change({ numbers, chosen: square, ...countingOn(numbers, number, way) });
}

function tap(square) {
  const number = work.numbers[square];
  if (number !== null) {
    change({ chosen: square, ...countingOn(work.numbers, number, wayFrom(number)) });
  } else if (work.next === null) {
    change({ chosen: square });
  } else {
    remember([square]);
    write(square, work.next);
    typed = ""; // Digits that follow a click take the place of what it wrote.
  }
}

function type(digit) {
  if (given.has(work.chosen)) return sayGiven();
  if (typed && performance.now() - typedAt > PAUSE) typed = null;
  if (typed === null) remember([work.chosen]);
  const digits = typed !== null && typed.length < MOST_DIGITS ? typed + digit : digit;
  write(work.chosen, Number(digits), work.history.at(-1).way); // A first digit must not turn the counting.
  typed = digits;
  typedAt = performance.now();
}

function erase() {
  if (given.has(work.chosen)) return sayGiven();
  const number = work.numbers[work.chosen];
  if (number === null) return;
  remember([work.chosen]);
  const numbers = withNumber(work.chosen, null);
  change({ numbers, next: isStep(number) && !numbers.includes(number) ? number : work.next });
}

function undo() {
  if (work.history.length === 0) return;
  const { old, ...cursor } = work.history.at(-1);
  const numbers = [...work.numbers];
  for (const [square, number] of old) numbers[square] = number;
  change({ ...cursor, numbers, history: work.history.slice(0, -1) });
}

function restart() {
  remember([...work.numbers.keys()].filter((square) => work.numbers[square] !== null && !given.has(square)));
  change(freshWork());
}

function turnRound() {
  const way = -work.way;
  change({ way, next: missingAfter(work.numbers, work.numbers[work.chosen] ?? work.next ?? 0, way) });
}

function readNumberField() {
  const digits = numberField.value.normalize("NFKC").replace(/\D/g, "").slice(0, MOST_DIGITS);
  change({ next: digits === "" ? null : Number(digits) });
}

// Showing

function buttonAt([left, top], square) {
  const button = document.createElement("button");
  button.className = "square";
  button.style.left = `${left}%`;
  button.style.top = `${top}%`;
  button.onclick = () => {
    tap(square);
    button.focus({ preventScroll: true }); // Safari gives a button no focus by itself.
  };
  stage.append(button);
  return button;
}

function show() {
  const { numbers, chosen, next, way } = work;
  const mistakes = mistakesIn(numbers);
  const wrong = new Set(mistakes.flatMap((mistake) => mistake.squares));
  const behind = next === null || !(puzzle.closed || isStep(next - way)) ? -1 : numbers.indexOf(stepAt(next - way));
  buttons.forEach((button, square) => {
    const number = numbers[square];
    const text = given.has(square) ? "" : String(number ?? "");
    if (button.textContent !== text) button.textContent = text;
    button.tabIndex = square === chosen ? 0 : -1;
    button.classList.toggle("chosen", square === chosen);
    button.classList.toggle("wrong", wrong.has(square));
    button.classList.toggle("in-reach", number === null && behind >= 0 && isMove(behind, square));
    button.setAttribute("aria-label", spoken(square, wrong.has(square)));
  });
  const lines = linksIn(numbers).map((link) => lineOfMove.get(moveKey(...link)) ?? "");
  document.getElementById("lines").innerHTML = lines.join("");
  numberField.value = next ?? "";
  wayButton.textContent = way > 0 ? "Counting up" : "Counting down";
  eraseButton.disabled = given.has(chosen) || numbers[chosen] === null;
  undoButton.disabled = work.history.length === 0;
  restartButton.disabled = numbers.every((number, square) => number === null || given.has(square));
  sayProgress(mistakes);
}

// A large board scrolls within its window.
function scrollToChosen() {
  const frame = stage.parentElement;
  const { offsetLeft, offsetTop } = buttons[work.chosen];
  frame.scrollTo(offsetLeft - frame.clientWidth / 2, offsetTop - frame.clientHeight / 2);
}

function spoken(square, isWrong) {
  const words = [`${puzzle.names[square]}: ${work.numbers[square] ?? "empty"}`];
  if (given.has(square)) words.push("given");
  if (isWrong) words.push("in a mistake");
  return words.join(", ");
}

function sayProgress(mistakes) {
  const missing = work.numbers.filter((number) => number === null).length;
  if (mistakes.length > 0) {
    const sentences = mistakes.slice(0, MOST_MISTAKES_SAID).map((mistake) => `Mistake: ${mistake.words}`);
    if (mistakes.length > sentences.length) sentences.push(`And ${mistakes.length - sentences.length} more.`);
    say(sentences);
  } else if (missing > 0) {
    say([`${missing} to go. No rule is broken so far.`]);
  } else if (puzzle.unchecked.length > 0) {
    say([`This is a tour that fits, but the page cannot check its ${puzzle.unchecked.join(" or its ")}.`]);
  } else {
    say([`Solved! All ${size} numbers are in place, and every rule is kept.`], "solved");
  }
}

function sayGiven() {
  say([`${spelt(work.numbers, [work.chosen])} is given, and cannot be changed.`]);
}

function say(sentences, className = "") {
  note.className = className;
  note.replaceChildren(...sentences.map((textContent) => Object.assign(document.createElement("p"), { textContent })));
}

// The keyboard

function choose(square) {
  change({ chosen: square });
  buttons[square].focus();
}

function squareTowards(right, down) {
  const { width, height } = stage.getBoundingClientRect();
  const [fromX, fromY] = puzzle.places[work.chosen];
  let [best, least] = [work.chosen, Infinity];
  puzzle.places.forEach(([x, y], square) => {
    const [dx, dy] = [(x - fromX) * width, (y - fromY) * height];
    const ahead = dx * right + dy * down;
    const cost = ahead + ASIDE_COST * Math.abs(dx * down - dy * right);
    if (ahead > 0 && cost < least) [best, least] = [square, cost];
  });
  return best;
}

const KEYS = {
  ArrowLeft: () => choose(squareTowards(-1, 0)),
  ArrowRight: () => choose(squareTowards(1, 0)),
  ArrowUp: () => choose(squareTowards(0, -1)),
  ArrowDown: () => choose(squareTowards(0, 1)),
  // These reach every node of a graph, however it is laid out.
  PageUp: () => choose((work.chosen + size - 1) % size),
  PageDown: () => choose((work.chosen + 1) % size),
  Backspace: erase,
  Delete: erase,
};

function actionOf(event) {
  if (event.target === numberField) return event.key === "Enter" ? () => choose(work.chosen) : null;
  if (event.ctrlKey || event.metaKey) return event.key === "z" ? undo : null;
  if (event.altKey) return null;
  return /^\d$/.test(event.key) ? () => type(event.key) : KEYS[event.key];
}

function onKey(event) {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
  if (buttons.includes(document.activeElement)) buttons[work.chosen].focus();
}

// After a click, the keys belong to the board again. A button that was reached by Tab keeps them, while it can.
function control(button, action) {
  button.onclick = (event) => {
    action();
    if (event.detail > 0 || button.disabled) buttons[work.chosen].focus({ preventScroll: true });
  };
}

control(wayButton, turnRound);
control(eraseButton, erase);
control(undoButton, undo);
control(restartButton, restart);
numberField.oninput = readNumberField;
numberField.onfocus = () => numberField.select();
document.addEventListener("keydown", onKey);
window.addEventListener("storage", (event) => event.key === puzzle.key && catchUp());
window.addEventListener("pageshow", (event) => event.persisted && catchUp()); // It heard nothing while away.
store();
show();
scrollToChosen();
