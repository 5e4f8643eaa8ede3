// What is being asked, and what has been answered: the server's desk with the outbox on top.
// A question is {sample, why, guesses}. An answer is a question with {key, kind, class_id, how}.

import { Images } from "./images.js";
import { Link } from "./link.js";
import { Outbox } from "./outbox.js";

const PACE_WINDOW = 30;
const PAUSE_MS = 20000;

export class Session {
  desk = null;
  /** The question on screen. Only the person's own actions change it. */
  current = null;
  onChange = () => {};
  /** Questions that an undo or a fix pushed aside. They come next. */
  #aside = [];
  /** The previous queue's questions, to ask until the new one's images are decoded. */
  #spare = [];
  #handled = new Set();
  #gaps = [];
  #lastAnswered = -Infinity;

  constructor(api) {
    this.api = api;
    this.outbox = new Outbox(api);
    for (const { sample } of this.outbox.actions) this.#handled.add(sample);
    this.images = new Images(api, (sample) => sample === this.current?.sample && this.onChange());
    this.link = new Link(`${api}/sync`, this.outbox, (desk) => this.#hear(desk));
  }

  /** The image being asked about, once it can be shown. */
  get image() {
    return this.current && this.images.ready(this.current.sample);
  }

  get finished() {
    return this.desk !== null && !this.current && this.outbox.actions.length === 0;
  }

  /** The answers that undo and redo would take next, first in each list. */
  get past() {
    const undoable = [...(this.desk?.undoable ?? [])];
    let redoable = [...(this.desk?.redoable ?? [])];
    const move = (key, from, to) => {
      const place = from.findIndex((answer) => answer.key === key);
      if (place >= 0) to.unshift(...from.splice(place, 1));
    };
    for (const action of this.outbox.actions) {
      if (action.kind === "undo") move(action.target, undoable, redoable);
      else if (action.kind === "redo") move(action.target, redoable, undoable);
      else if (!undoable.some(({ key }) => key === action.key)) {
        undoable.unshift(action);
        redoable = [];
      }
    }
    return { undoable, redoable };
  }

  /** The answer that stands for each recently answered sample, the latest first. */
  get recent() {
    return standing(this.past.undoable);
  }

  get labelled() {
    const count = (answers) => answers.filter(({ kind }) => kind === "label").length;
    return this.desk.status.labelled + count(this.recent) - count(standing(this.desk.undoable));
  }

  /** Answers a minute, leaving out pauses. Null until there are a few. */
  get pace() {
    const total = this.#gaps.reduce((sum, gap) => sum + gap, 0);
    return this.#gaps.length < 3 ? null : Math.round((60000 * this.#gaps.length) / total);
  }

  answer(kind, class_id = null, how = "typed") {
    if (!this.image || this.link.blocked) return; // nothing unseen is ever labelled
    if (kind === "skip" && this.current.why === "fix") return this.leaveFix();
    const { sample, why, guesses } = this.current;
    this.outbox.add({ kind, sample, class_id, how, why, guesses });
    const now = performance.now();
    if (now - this.#lastAnswered < PAUSE_MS) this.#gaps.push(now - this.#lastAnswered);
    this.#gaps = this.#gaps.slice(-PACE_WINDOW);
    this.#lastAnswered = now;
    this.#settle(sample);
  }

  undo() {
    const [answer] = this.past.undoable;
    if (!answer || this.link.blocked) return;
    this.outbox.add({ kind: "undo", target: answer.key });
    this.#turnTo(answer);
    this.link.sync();
  }

  redo() {
    const [answer] = this.past.redoable;
    if (!answer || this.link.blocked) return;
    this.outbox.add({ kind: "redo", target: answer.key });
    this.#settle(answer.sample);
  }

  /** Asks again about an answered sample. Its answer stands unless another is given. */
  fix(answer) {
    this.#turnTo({ ...answer, why: "fix" });
  }

  leaveFix() {
    if (this.current?.why === "fix") this.#settle(this.current.sample);
  }

  #turnTo({ sample, why, guesses }) {
    if (this.current && this.current.why !== "fix") this.#aside.unshift(this.current);
    this.#forget(sample);
    this.current = { sample, why, guesses };
    this.onChange();
  }

  #settle(sample) {
    this.#forget(sample);
    if (this.current?.sample === sample) this.current = null;
    this.current ??= this.#next();
    this.onChange();
    this.link.sync();
  }

  #forget(sample) {
    this.#handled.add(sample);
    this.#aside = this.#aside.filter((question) => question.sample !== sample);
    this.#spare = this.#spare.filter((question) => question.sample !== sample);
  }

  #next() {
    if (this.#aside.length) return this.#aside.shift();
    const decoded = ({ sample }) => this.images.ready(sample);
    const [first] = this.#open(this.desk.upcoming);
    if (!first || decoded(first)) this.#spare = [];
    return this.#spare.find(decoded) ?? first ?? null;
  }

  /** Leaves out the questions whose answers the desk has not heard of. */
  #open(questions) {
    const saved = new Set(this.desk.undoable.map(({ key }) => key));
    const unsaved = this.past.undoable.filter(({ key }) => !saved.has(key));
    const answered = new Set(unsaved.map(({ sample }) => sample));
    return questions.filter(({ sample }) => !answered.has(sample));
  }

  #hear(desk) {
    if (desk) {
      for (const list of ["undoable", "redoable"]) {
        desk[list] = desk[list].map(([answer, { guesses }]) => ({ ...answer, guesses }));
      }
      const first = desk.upcoming.find(({ sample }) => sample !== this.current?.sample);
      if (this.desk && first && !this.images.ready(first.sample) && !this.#spare.length) {
        this.#spare = this.desk.upcoming.filter(({ sample }) => !this.#handled.has(sample));
      }
      this.desk = desk;
      this.current ??= this.#next();
      const { undoable, redoable } = this.past;
      const wanted = [this.current ?? [], this.#aside, desk.upcoming, this.#spare, undoable, redoable];
      this.images.keep(wanted.flat().map(({ sample }) => sample));
    }
    this.onChange();
  }
}

function standing(answers) {
  const seen = new Set();
  return answers.filter(({ sample }) => !seen.has(sample) && seen.add(sample));
}
