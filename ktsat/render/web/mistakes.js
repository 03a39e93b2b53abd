// Finds the mistakes in a puzzle's numbers, from its rules alone: the page does not know the solution.
// It stands in front of puzzle.js, in one module with it. A square is its index in `puzzle.names`.
// `numbers` has an entry for each square, which is null while that is empty.
// A mistake is { squares, words }.

const size = puzzle.names.length;
const moveKey = (a, b) => Math.min(a, b) * size + Math.max(a, b);
const lineOfMove = new Map(puzzle.moves.map(([a, b, line]) => [moveKey(a, b), line]));
const isMove = (a, b) => lineOfMove.has(moveKey(a, b));
const isStep = (number) => number >= 1 && number <= size;

const CHECKS = [outOfRange, repeats, leapsTooFar, outOfOrder, missedMoves, forbiddenMoves, wrongSums, brokenSymmetry];

function mistakesIn(numbers) {
  return CHECKS.flatMap((check) => [...check(numbers)]);
}

function squaresByNumber(numbers) {
  const squares = new Map();
  numbers.forEach((number, square) => {
    if (!isStep(number)) return;
    if (!squares.has(number)) squares.set(number, []);
    squares.get(number).push(square);
  });
  return squares;
}

// The pairs of squares whose numbers follow each other. A number that is repeated has no one square.
function linksIn(numbers) {
  const squares = squaresByNumber(numbers);
  const links = [];
  for (let number = 1; number <= (puzzle.closed && size > 1 ? size : size - 1); number++) {
    const pair = [squares.get(number), squares.get((number % size) + 1)];
    if (pair.every((each) => each?.length === 1)) links.push(pair.flat());
  }
  return links;
}

function follow(one, other) {
  const gap = Math.abs(one - other);
  return gap === 1 || (puzzle.closed && gap === size - 1);
}

// Whether both squares are filled, and the tour does not move between them.
function areUnlinked(numbers, [a, b]) {
  return isStep(numbers[a]) && isStep(numbers[b]) && !follow(numbers[a], numbers[b]);
}

function spelt(numbers, squares) {
  return squares.map((square) => `${numbers[square]} (at ${puzzle.names[square]})`).join(" and ");
}

function* outOfRange(numbers) {
  for (const [square, number] of numbers.entries()) {
    if (number === null || isStep(number)) continue;
    yield { squares: [square], words: `${spelt(numbers, [square])} is out of range: use 1 to ${size}.` };
  }
}

function* repeats(numbers) {
  for (const [number, squares] of squaresByNumber(numbers)) {
    if (squares.length === 1) continue;
    const places = squares.map((square) => `(${puzzle.names[square]})`).join(" and ");
    yield { squares, words: `${number} is repeated, at ${places}.` };
  }
}

function* leapsTooFar(numbers) {
  for (const squares of linksIn(numbers)) {
    if (!isMove(...squares)) yield { squares, words: `${spelt(numbers, squares)} are not ${puzzle.aMove} apart.` };
  }
}

function* outOfOrder(numbers) {
  const filled = puzzle.via.filter((square) => isStep(numbers[square]));
  for (let index = 1; index < filled.length; index++) {
    const squares = filled.slice(index - 1, index + 1);
    if (numbers[squares[0]] < numbers[squares[1]]) continue;
    yield { squares, words: `${spelt(numbers, squares)} are in the wrong order.` };
  }
}

function* missedMoves(numbers) {
  for (const squares of puzzle.use) {
    if (!areUnlinked(numbers, squares)) continue;
    yield { squares, words: `${spelt(numbers, squares)} must follow each other: a heavy line joins them.` };
  }
}

function* forbiddenMoves(numbers) {
  for (const squares of puzzle.avoid) {
    const pair = squares.map((square) => numbers[square]);
    if (!pair.every(isStep) || !follow(...pair)) continue;
    yield { squares, words: `${spelt(numbers, squares)} must not follow each other: a dashed line joins them.` };
  }
}

function* wrongSums(numbers) {
  for (const { name, squares, sum } of puzzle.sums) {
    const filled = squares.filter((square) => numbers[square] !== null);
    const total = filled.reduce((soFar, square) => soFar + numbers[square], 0);
    const isWrong = filled.length === squares.length ? total !== sum : total >= sum;
    if (isWrong) yield { squares: filled, words: `The sum of ${name} must be ${sum}, and has come to ${total}.` };
  }
}

// The tour needs only one of the motions. Each is the image of every square.
function* brokenSymmetry(numbers) {
  if (!puzzle.symmetry) return;
  const links = linksIn(numbers);
  const clashes = [];
  for (const image of puzzle.symmetry.motions) {
    const imageOf = (link) => link.map((square) => image[square]);
    const link = links.find((each) => areUnlinked(numbers, imageOf(each)));
    if (!link) return;
    clashes.push([link, imageOf(link)]);
  }
  const [link, twin] = clashes[0];
  const because = `${spelt(numbers, link)} follow each other, and their images ${spelt(numbers, twin)} do not`;
  yield { squares: [...link, ...twin], words: `The ${puzzle.symmetry.name} is broken: ${because}.` };
}
