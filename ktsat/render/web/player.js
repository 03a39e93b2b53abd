// The player. The page defines `tour`:
//   path        The nodes in order, as differences.
//   names       Of a graph, or with chess names: the name at each step.
//   shape       Of any other board: its sides, from which a square's name follows.
//   noun        "square" or "node".
//   notes       For each step of a lesson, why the method takes it.
//   hasChoices  For each step of a lesson, whether the stage shows what it was chosen among.
//   pixels      What pixelStage needs, or null if the stage has shapes.

const MOST_FRAMES = 1500; // A longer tour plays several steps in a frame.

// In milliseconds.
const WHOLE_TOUR = 60000;
const SHORTEST_FRAME = 40;
const LONGEST_FRAME = 250;
const LONGEST_LESSON_FRAME = 900;

const path = summed(tour.path);
const stage = document.getElementById("stage");
const showOnStage = tour.pixels ? pixelStage(stage, path, tour.pixels) : shapeStage(stage);
const playButton = document.getElementById("play");
const slider = document.getElementById("step");
const note = document.getElementById("note");
const lastStep = path.length;
const isLesson = tour.notes.length > 0;

let step = isLesson ? 1 : lastStep; // The last one shown, counted from 1.
let timer = null; // It is set while the tour plays.

function show(wanted) {
  step = clamp(wanted, 1, lastStep);
  slider.value = step;
  showOnStage(step);
  note.textContent = `Step ${step} of ${lastStep}: ${nameAt(step - 1)}. ${tour.notes[step - 1] ?? ""}`;
  const showsChoices = tour.hasChoices[step - 1] && !tour.pixels;
  if (showsChoices) note.textContent += ` Yellow: the onward moves from each ${tour.noun} that was in reach.`;
  keepInSight(stage.querySelector(".latest > .shown"));
}

// A wide board scrolls within its window.
function keepInSight(shape) {
  if (!shape) return;
  const frame = stage.parentElement;
  const [inner, outer] = [shape.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right) frame.scrollLeft += inner.left - outer.left - outer.width / 2;
}

function nameAt(index) {
  if (tour.names) return tour.names[index];
  const parts = [];
  let rest = path[index];
  for (const side of [...tour.shape].reverse()) {
    parts.unshift(rest % side);
    rest = Math.floor(rest / side);
  }
  return parts.join(",");
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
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

// After a click, Space plays again. A button that was reached by Tab keeps the focus, and Space presses it.
function control(button, action) {
  button.onclick = (event) => {
    action();
    if (event.detail > 0) document.activeElement.blur();
  };
}

document.addEventListener("keydown", onKey);
control(playButton, playOrPause);
control(document.getElementById("back"), stepBack);
control(document.getElementById("next"), stepOn);
slider.max = lastStep;
slider.oninput = () => jumpTo(Number(slider.value));
show(step);
