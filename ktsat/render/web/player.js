// The player. `tour` is the data of board.js, with a note and onward counts for each step of a lesson.

const [play, back, next, slider, note] = ["play", "back", "next", "step", "note"].map((id) => document.getElementById(id));
const last = tour.path.length, cols = tour.rows[0].length;
let step = tour.notes.length ? 1 : last, timer = null;

function show(wanted) {
  step = Math.max(1, Math.min(last, wanted));
  slider.value = step;
  const cell = tour.path[step - 1], counts = tour.counts[step] ?? [];
  drawBoard(document.querySelector("canvas"), tour, step, counts);
  note.textContent = `Step ${step} of ${last}: ${Math.floor(cell / cols)},${cell % cols}. ${tour.notes[step - 1] ?? ""}`;
  if (counts.length) note.textContent += " Yellow: the onward moves from each square in reach.";
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

function toggle() {
  if (timer) return pause();
  if (step === last) show(1);
  play.textContent = "Pause";
  const interval = Math.max(40, Math.min(tour.notes.length ? 900 : 250, 60000 / last));
  timer = setInterval(() => {
    show(step + Math.ceil(last / 1500));
    if (step === last) pause();
  }, interval);
}

function jump(wanted) {
  pause();
  show(wanted);
}

const keys = {
  " ": toggle,
  ArrowRight: () => jump(step + 1),
  ArrowLeft: () => jump(step - 1),
  Home: () => jump(1),
  End: () => jump(last),
};
document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
play.onclick = toggle;
back.onclick = keys.ArrowLeft;
next.onclick = keys.ArrowRight;
slider.max = last;
slider.oninput = () => jump(Number(slider.value));
fillLegend(document.getElementById("legend"), tour.marks);
show(step);
