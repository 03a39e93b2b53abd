// The player. The page defines `tour`, which is a board as board.js describes it, with two more keys.
// Both have an entry for each step of a lesson, and are empty for any other tour:
//   notes   Why the method takes that step.
//   counts  The squares that the step was chosen among, as [cell, its onward moves].

const BOARD_SIDE = 560; // Pixels.
const MOST_FRAMES = 1500; // A longer tour plays several steps in a frame.

// In milliseconds.
const WHOLE_TOUR = 60000;
const SHORTEST_FRAME = 40;
const LONGEST_FRAME = 250;
const LONGEST_LESSON_FRAME = 900;

const canvas = document.querySelector("canvas");
const playButton = document.getElementById("play");
const slider = document.getElementById("step");
const note = document.getElementById("note");
const lastStep = tour.path.length;
const isLesson = tour.notes.length > 0;

let step = isLesson ? 1 : lastStep; // The last one shown, counted from 1.
let timer = null; // It is set while the tour plays.

function show(wanted) {
  step = clamp(wanted, 1, lastStep);
  slider.value = step;
  const choices = tour.counts[step] ?? []; // Those of the next step, as the list begins at 0.
  drawBoard(canvas, tour, step, choices, BOARD_SIDE);
  const [row, col] = placeOf(tour, tour.path[step - 1]);
  note.textContent = `Step ${step} of ${lastStep}: ${row},${col}. ${tour.notes[step - 1] ?? ""}`;
  if (choices.length > 0) note.textContent += " Yellow: the onward moves from each square in reach.";
}

function play() {
  if (step === lastStep) show(1);
  playButton.textContent = "Pause";
  const longest = isLesson ? LONGEST_LESSON_FRAME : LONGEST_FRAME;
  timer = setInterval(showNextFrame, clamp(WHOLE_TOUR / lastStep, SHORTEST_FRAME, longest));
}

function showNextFrame() {
  show(step + Math.ceil(lastStep / MOST_FRAMES));
  if (step === lastStep) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  playButton.textContent = "Play";
}

function playOrPause() {
  if (timer === null) play();
  else pause();
}

function jumpTo(wanted) {
  pause();
  show(wanted);
}

function stepBack() {
  jumpTo(step - 1);
}

function stepOn() {
  jumpTo(step + 1);
}

const KEYS = {
  " ": playOrPause,
  ArrowLeft: stepBack,
  ArrowRight: stepOn,
  Home: () => jumpTo(1),
  End: () => jumpTo(lastStep),
};

function onKey(event) {
  const action = KEYS[event.key];
  const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!action || isShortcut || pressesButton) return;
  event.preventDefault();
  action();
}

document.addEventListener("keydown", onKey);
playButton.onclick = playOrPause;
document.getElementById("back").onclick = stepBack;
document.getElementById("next").onclick = stepOn;
slider.max = lastStep;
slider.oninput = () => jumpTo(Number(slider.value));
fillLegend(document.getElementById("legend"), tour.marks);
show(step);
