// Draws a session.

import { counted, draw, element, write } from "./dom.js";
import { Picker } from "./picker.js";
import { Stage } from "./stage.js";

const STRIP = 12;
const HIDE_GUESSES = "labeller:hide-guesses";
const VERDICTS = { skip: "Skipped", unsure: "Can't tell" };
const WHYS = {
  audit: "A random check of the model, so its guess is hidden.",
  skipped: "You skipped this earlier. “Can't tell” puts it aside for good.",
  fix: "You answered this already. Give it another class, or press Esc to leave it.",
  chosen: "You chose this image.",
};

export class View {
  #hideGuesses = localStorage.getItem(HIDE_GUESSES) === "true";

  constructor(root, session, reasons) {
    const named = [...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]);
    Object.assign(this, { root, session, reasons, parts: Object.fromEntries(named) });
    this.stage = new Stage(this.parts.frame, this.parts.badge);
    this.picker = new Picker(session, this.parts);
  }

  get classes() {
    return this.session.desk?.classes.filter((each) => !each.retired && each.merged_into === null) ?? [];
  }

  /** The guesses on screen, as pairs of a class and a probability. */
  get guesses() {
    const guesses = this.#hideGuesses ? [] : (this.session.current?.guesses ?? []);
    return guesses.map(([id, chance]) => [this.#heir(id), chance]).filter(([each]) => each && !each.retired);
  }

  toggleGuesses() {
    this.#hideGuesses = !this.#hideGuesses;
    this.render();
    localStorage.setItem(HIDE_GUESSES, this.#hideGuesses);
  }

  showHelp() {
    const described = this.classes.filter(({ note, examples }) => note || examples.length);
    const entry = ({ name, note, examples }) => [
      element("dt", {}, name),
      element("dd", {}, note && element("p", {}, note), ...examples.map((sample) => this.#thumbnail(sample))),
    ];
    this.parts.guide.replaceChildren(...described.flatMap(entry));
    this.parts.help.showModal();
  }

  render() {
    const { session, parts } = this;
    this.stage.show(session.image);
    this.#saving();
    write(parts.message, this.#message());
    if (!session.desk) return;
    const { recent, past, current } = session;
    const standing = current?.why === "fix" && recent.find(({ sample }) => sample === current.sample);
    this.picker.show(this.classes, standing ? this.#heir(standing.class_id)?.id : null);
    this.#progress();
    this.#question();
    this.#strip(recent.slice(0, STRIP));
    parts.undo.disabled = !past.undoable.length;
    parts.redo.disabled = !past.redoable.length;
    parts.skip.disabled = parts.unsure.disabled = !current;
  }

  #message() {
    const { current, image, images, link, finished, desk } = this.session;
    if (link.blocked) return "Labelling is paused until answers can be saved.";
    if (image) return "";
    if (finished) return `All done: ${counted(desk.status.labelled, "image")} labelled.`;
    return current && images.failed(current.sample) ? "This image did not load. Trying again…" : "Loading…";
  }

  #saving() {
    const { parts, root, session } = this;
    const { failure, refused, blocked } = session.link;
    const waiting = session.outbox.actions.length;
    const state = failure ? "failed" : waiting || !session.desk ? "saving" : "saved";
    const unsaved = waiting ? `${counted(waiting, "answer")} not saved` : "All saved, but not connected";
    parts.saved.dataset.state = state;
    write(parts.saved, { saved: "All saved", saving: waiting ? "Saving…" : "Connecting…", failed: unsaved }[state]);
    root.classList.toggle("lb-blocked", blocked);

    const keeping = session.outbox.durable ? "This browser keeps your answers" : "Keep this tab open: it holds your answers";
    const outlook = waiting && !refused ? ` ${keeping}, and saves them as soon as it can.` : "";
    const training = session.desk?.worker.error;
    const trouble = failure ? failure + outlook : training ? `Training failed, but you can go on labelling. ${training}` : "";
    write(parts.trouble, trouble);
    parts.alert.hidden = !trouble;
    parts.discard.hidden = !refused;
  }

  #progress() {
    const { parts, session } = this;
    const { status, worker } = session.desk;
    const size = status.settings.round_size;
    const accuracy = status.error === null ? "" : ` · ${(100 - 100 * status.error).toFixed(1)}% right`;
    const toGo = size - status.fresh;
    let next = toGo > 0 ? `${status.rounds ? "Retrains" : "Trains"} in ${counted(toGo, "label")}` : "Training…";
    if (toGo <= 0 && this.classes.filter(({ labels }) => labels).length < 2) next = "Trains once two classes have labels";
    else if (worker.activity) next = worker.activity === "Scoring" ? "Choosing images…" : "Training…";
    else if (worker.error || session.finished) next = "";
    write(parts.labelled, session.labelled.toLocaleString("en"));
    write(parts.total, `of ${status.images.toLocaleString("en")} labelled`);
    write(parts.pace, session.pace ? `${session.pace} a minute` : "");
    write(parts.round, status.rounds ? `Round ${status.rounds}${accuracy}` : "No model yet");
    write(parts.next, next);
    parts.meter.value = worker.activity ? worker.fraction : status.fresh / size;
    parts.meter.classList.toggle("lb-working", Boolean(worker.activity));
  }

  #question() {
    const { parts, session, guesses } = this;
    const why = session.current?.why;
    write(parts.why, why ? (WHYS[why] ?? `An image ${this.reasons[why] ?? `chosen by ${why}`}.`) : "");
    write(parts.toggle, this.#hideGuesses ? "Show" : "Hide");
    const none = this.#hideGuesses ? "Hidden." : session.desk.status.rounds ? "None for this image." : "They appear after the first round.";
    draw(parts.guesses, [none, guesses.map(([{ id, name }, chance]) => [id, name, chance])], () =>
      guesses.length ? guesses.map((guess, place) => this.#guess(guess, place)) : [element("p", { className: "lb-quiet" }, none)],
    );
  }

  #guess([{ id, name }, chance], place) {
    const percent = Math.round(100 * chance);
    const button = element(
      "button",
      { onclick: () => this.session.answer("label", id, "guess") },
      element("span", {}, name),
      place === 0 && element("kbd", {}, "Enter"),
      element("small", {}, percent < 1 ? "<1%" : percent > 99 ? ">99%" : `${percent}%`),
    );
    button.style.setProperty("--chance", `${percent}%`);
    return button;
  }

  #strip(answers) {
    const { parts, session } = this;
    const fixing = session.current?.why === "fix" && session.current.sample;
    const entries = answers.map((answer) => [answer, VERDICTS[answer.kind] ?? this.#heir(answer.class_id)?.name]);
    const button = ([answer, name]) => {
      const properties = { title: `${name}: click to change`, onclick: () => session.fix(answer) };
      const made = element("button", properties, this.#thumbnail(answer.sample), element("span", {}, name));
      made.classList.toggle("lb-marked", answer.sample === fixing);
      return made;
    };
    draw(parts.strip, [fixing, entries.map(([{ key }, name]) => [key, name])], () =>
      entries.length ? entries.map(button) : [element("p", { className: "lb-quiet" }, "Your last answers appear here. Click one to change it.")],
    );
  }

  #thumbnail(sample) {
    return element("img", { src: this.session.images.url(sample), alt: "", draggable: false });
  }

  #heir(id) {
    const found = this.session.desk.classes.find((each) => each.id === id);
    return found?.merged_into ? this.#heir(found.merged_into) : found;
  }
}
