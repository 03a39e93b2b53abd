// The live board, as an anywidget module. It knows no rules, and draws no board.
// It shows the `answer` of api/live.py, and sends the events that api/exploring/editing.py reads. Each has a
// serial number, and gets a reply { serial, changed, refusal }. An answer tells the last that it has `heard`.

// The page asks for an answer that takes a search, since some notebooks drop what the kernel sends unasked.
const TICK = 100; // Milliseconds between two questions, while an answer is awaited.
const REPEAT_EVERY = 10; // Ticks, for a question that gets no reply.
const SILENT_AFTER = 50; // Ticks.
const GONE = "The kernel is gone. Run the cell again for a new board.";
const SILENT = "The kernel does not answer: it is busy, or gone. If it was stopped, run the cell again.";

const LAYOUT = `
  <fieldset>
    <div class="ktsat-bar">
      <label>Click to <select name="mode">
        <option value="edit">add or remove squares</option>
        <option value="start">set the start</option>
        <option value="end">set the end</option>
        <option value="play">play</option>
      </select></label>
      <label><input name="closed" type="checkbox"> closed</label>
      <label>piece <input name="piece" size="9"></label>
      <span class="ktsat-size">size
        <input name="height" type="number" min="1" aria-label="rows"> x
        <input name="width" type="number" min="1" aria-label="columns"></span>
      <span><button name="undo">Undo</button> <button name="hint">Hint</button>
        <button name="solution" hidden></button></span>
    </div>
    <div class="ktsat-bar ktsat-rules"></div>
  </fieldset>
  <p class="ktsat-headline" aria-live="polite"></p>
  <div class="ktsat-cards"></div>
  <p class="ktsat-reason"></p>`;

const CARD = `<div class="ktsat-frame"></div><div class="ktsat-legend"></div><figcaption></figcaption>`;

let latestSerial = 0;

// They rise with the clock, so that they also rise across views and reloads.
function nextSerial() {
  latestSerial = Math.max(latestSerial + 1, Date.now());
  return latestSerial;
}

function newCard() {
  return Object.assign(document.createElement("figure"), { innerHTML: CARD });
}

function showNotes(figure, card) {
  figure.querySelector(".ktsat-legend").innerHTML = card.legend;
  figure.querySelector("figcaption").textContent = card.caption;
}

// One widget on the screen.
class LiveView {
  constructor(model, element) {
    element.classList.add("ktsat-live");
    element.innerHTML = LAYOUT;
    this.model = model;
    this.element = element;
    this.pending = []; // The events that no answer shows yet.
    this.refusal = "";
    this.silentTicks = 0;
    this.isGone = false;
    this.typedIn = new Set(); // The fields whose text is not yet reported.
    this.mainCard = this.find(".ktsat-cards").appendChild(newCard());
    this.surface = new Surface(this.find(".ktsat-frame"), this);
    this.listenToControls();
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  control(name) {
    return this.find(`[name=${name}]`);
  }

  get answer() {
    return this.model.get("answer");
  }

  isPainting() {
    return this.control("mode").value === "edit";
  }

  // Talking to the kernel

  isWaiting() {
    return this.pending.length > 0 || !this.answer.is_final;
  }

  report(event) {
    const numbered = { ...event, serial: nextSerial() };
    this.pending.push(numbered);
    this.refusal = "";
    this.send(numbered);
    this.showState();
  }

  // JupyterLab refuses to send to a kernel that was restarted or shut down.
  send(event) {
    try {
      this.model.send(event);
    } catch {
      this.isGone = true;
      this.pending = [];
    }
  }

  onReply({ serial, changed, refusal }) {
    this.silentTicks = 0;
    if (!changed && this.pending.some((event) => event.serial === serial)) {
      this.pending = this.pending.filter((event) => event.serial !== serial);
      this.refusal = refusal;
    }
    this.showState();
  }

  onAnswer() {
    this.silentTicks = 0;
    this.pending = this.pending.filter((event) => event.serial > this.answer.heard);
    this.showCards();
    this.showRules();
    this.showState();
  }

  // Where sending does not fail, only silence tells that the kernel has gone.
  onTick() {
    if (this.isWaiting() && !this.isGone && this.silentTicks < SILENT_AFTER) {
      if (this.silentTicks++ % REPEAT_EVERY === 0) this.send({ kind: "ping", serial: nextSerial() });
      this.showState();
    }
  }

  // Showing

  showCards() {
    const [first, ...others] = this.answer.cards;
    this.mainCard.hidden = !first;
    while (this.mainCard.nextSibling) this.mainCard.nextSibling.remove();
    if (!first) return;
    this.surface.show(first, this.answer.question.rows);
    showNotes(this.mainCard, first);
    for (const card of others) {
      const figure = this.find(".ktsat-cards").appendChild(newCard());
      figure.firstElementChild.innerHTML = card.board;
      showNotes(figure, card);
    }
  }

  showRules() {
    const rules = JSON.stringify(this.answer.removable);
    if (rules === this.shownRules) return; // A button that is replaced loses its click.
    this.shownRules = rules;
    const buttons = this.answer.removable.map(([keyword, words]) => {
      const button = document.createElement("button");
      button.textContent = `${words} \u00d7`;
      button.ariaLabel = button.title = `Remove ${words}`;
      button.onclick = () => this.report({ kind: "remove", keyword });
      return button;
    });
    this.find(".ktsat-rules").replaceChildren(...buttons);
  }

  showState() {
    if (this.pending.length === 0) this.showControls();
    this.element.classList.toggle("ktsat-painting", this.isPainting());
    this.control("hint").disabled = this.control("mode").value !== "play";
    this.control("undo").disabled = !this.answer.can_undo && this.pending.length === 0;
    this.control("solution").hidden = !this.answer.offers_a_solution;
    this.write("[name=solution]", this.answer.question.solution ? "Hide solution" : "Show solution");
    this.surface.showTouched();
    this.showWords();
  }

  showControls() {
    const { mode, closed, piece, rows } = this.answer.question;
    this.control("closed").checked = closed;
    for (const [name, value] of Object.entries({ mode, piece, height: rows.length, width: rows[0]?.length })) {
      if (!this.typedIn.has(name) && this.control(name).value !== String(value)) this.control(name).value = value;
    }
  }

  trouble() {
    if (this.isGone) return GONE;
    if (this.isWaiting() && this.silentTicks >= SILENT_AFTER) return SILENT;
    return this.refusal;
  }

  showWords() {
    const trouble = this.trouble();
    this.write(".ktsat-headline", trouble || this.answer.headline);
    this.write(".ktsat-reason", this.answer.reason);
    this.find(".ktsat-headline").classList.toggle("ktsat-trouble", trouble !== "");
    this.find("fieldset").disabled = this.isGone;
    this.element.ariaBusy = this.isWaiting() && !this.isGone;
  }

  // Text that is written again loses its selection, and is read out again.
  write(selector, text) {
    if (this.find(selector).textContent !== text) this.find(selector).textContent = text;
  }

  // The controls

  listenToControls() {
    this.control("mode").onchange = (event) => this.report({ kind: "mode", value: event.target.value });
    this.control("closed").onchange = (event) => this.report({ kind: "closed", value: event.target.checked });
    this.control("undo").onclick = () => this.report({ kind: "undo" });
    this.control("hint").onclick = () => this.report({ kind: "hint" });
    this.control("solution").onclick = () => this.report({ kind: "solution", value: !this.answer.question.solution });
    this.listenToFields(["piece"], (value) => ({ kind: "piece", value }));
    this.listenToFields(["height", "width"], (rows, cols) => ({ kind: "size", rows: +rows, cols: +cols }));
  }

  // Fields that make one event together, on Enter or when the focus leaves them. An empty one gets its value back.
  listenToFields(names, eventOf) {
    const fields = names.map((name) => this.control(name));
    const commit = () => {
      if (!names.some((name) => this.typedIn.has(name))) return;
      names.forEach((name) => this.typedIn.delete(name));
      const texts = fields.map((field) => field.value.trim());
      if (texts.includes("")) this.showControls();
      else this.report(eventOf(...texts));
    };
    for (const field of fields) {
      let textAtPress = null;
      field.oninput = () => this.typedIn.add(field.name);
      // A click that changes the text was on one of the field's arrows.
      field.onpointerdown = () => (textAtPress = field.value);
      field.onclick = () => field.value === textAtPress || commit();
      field.onblur = (event) => fields.includes(event.relatedTarget) || commit();
      // JupyterLab swallows the press of Enter, but not its release.
      field.onkeyup = (event) => ["Enter", "ArrowUp", "ArrowDown"].includes(event.key) && commit();
    }
  }
}

function render({ model, el }) {
  const view = new LiveView(model, el);
  model.on("msg:custom", (reply) => view.onReply(reply));
  model.on("change:answer", () => view.onAnswer());
  view.onAnswer();
  const ticking = setInterval(() => view.onTick(), TICK);
  // JupyterLab would take the plain keys, such as the arrows. Those with Ctrl, such as Ctrl+S, stay its own.
  const shareKeys = (event) => el.toggleAttribute("data-lm-suppress-shortcuts", !isShortcut(event));
  window.addEventListener("keydown", shareKeys, { capture: true }); // Before JupyterLab looks.
  return () => {
    clearInterval(ticking);
    window.removeEventListener("keydown", shareKeys, { capture: true });
  };
}

export default { render };
