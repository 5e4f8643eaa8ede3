// The class buttons, and the field that finds a class by name or adds one.

import { draw, element, write } from "./dom.js";
import { post } from "./link.js";

const MOST_MATCHES = 40;

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** The classes that fit, best first: the same name, its start, words' starts, anywhere. */
export function matches(classes, typed) {
  const query = plain(typed);
  const rank = ({ name }) => {
    const words = plain(name).split(/[^\p{L}\p{N}]+/u);
    return [
      name === typed.trim(),
      plain(name) === query,
      plain(name).startsWith(query),
      query.split(/\s+/).every((part) => words.some((word) => word.startsWith(part))),
      plain(name).includes(query),
    ].indexOf(true);
  };
  return classes
    .map((each) => [rank(each), each])
    .filter(([place]) => place >= 0)
    .sort(([one], [other]) => one - other)
    .map(([, each]) => each);
}

export class Picker {
  #classes = [];
  #signature;
  #marked = null;
  #options = [];
  #highlight = 0;
  #adding = false;

  constructor(session, { search, classes, "search-problem": problem }) {
    Object.assign(this, { session, search, list: classes, problem });
    search.oninput = () => this.#searchFor(search.value);
    search.onkeydown = (event) => this.#navigate(event);
  }

  /** `marked` is the class that the image on screen has already, if any. */
  show(classes, marked) {
    const signature = JSON.stringify([marked, classes.map((c) => [c.id, c.name, c.key, c.note, c.examples[0]])]);
    if (signature === this.#signature) return;
    [this.#classes, this.#marked, this.#signature] = [classes, marked, signature];
    this.#draw();
  }

  #searchFor(text) {
    if (this.search.value !== text) this.search.value = text;
    this.#highlight = 0;
    write(this.problem, "");
    this.#draw();
  }

  #draw() {
    const query = this.search.value.trim();
    const found = query ? matches(this.#classes, query).slice(0, MOST_MATCHES) : this.#classes;
    const isNew = query && found[0]?.name.toLowerCase() !== query.toLowerCase();
    // A slip of the finger and Enter must not make a class, so "Add" is never first in line.
    this.#options = [...(found.length ? found : [null]), ...(isNew ? [{ add: query }] : [])];
    const highlighted = query ? this.#options[this.#highlight] : null;
    draw(this.list, [this.#signature, this.#classes.length, query, this.#highlight], () =>
      this.#options.map((option) => this.#button(option, option === highlighted)),
    );
    if (query) this.list.querySelector(".lb-highlight")?.scrollIntoView({ block: "nearest" });
  }

  #button(option, highlighted) {
    if (!option) {
      const text = this.search.value ? "No class has that name." : "Type a name above to add a class.";
      return element("p", { className: "lb-wide lb-quiet" }, text);
    }
    const button = element("button", { onclick: () => this.#choose(option) });
    button.classList.toggle("lb-highlight", highlighted);
    if (option.add) {
      button.classList.add("lb-wide");
      button.append(element("span", {}, `Add the class “${option.add}”`), element("kbd", {}, "Shift+Enter"));
      return button;
    }
    const [example] = option.examples;
    button.title = [option.name, option.note].filter(Boolean).join("\n");
    button.dataset.class = option.id;
    button.classList.toggle("lb-marked", option.id === this.#marked);
    if (example !== undefined) button.append(element("img", { src: this.session.images.url(example), alt: "" }));
    button.append(element("span", {}, option.name), option.key ? element("kbd", {}, option.key) : "");
    return button;
  }

  async #choose(option) {
    if (this.#adding) return; // or a quick Enter would give whatever matched before
    if (!option.add) {
      this.session.answer("label", option.id);
      return this.#close();
    }
    this.#adding = true;
    try {
      const { id } = await post(`${this.session.api}/classes`, { name: option.add });
      const known = this.#classes.some((each) => each.id === id);
      if (!known) this.#classes = [...this.#classes, { id, name: option.add, examples: [] }];
      this.#searchFor(this.search.value);
      this.search.focus();
      this.session.link.sync();
    } catch (error) {
      write(this.problem, error.message);
    }
    this.#adding = false;
  }

  #close() {
    if (this.search.value) this.#searchFor("");
    this.search.blur();
  }

  #navigate(event) {
    if (event.isComposing) return;
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) {
      this.#highlight = Math.max(0, Math.min(this.#highlight + move, this.#options.length - 1));
      this.#draw();
    } else if (event.key === "Enter") {
      const option = event.shiftKey ? this.#options.find((each) => each?.add) : this.#options[this.#highlight];
      if (option && this.search.value.trim() && !event.repeat) this.#choose(option);
    } else if (event.key === "Escape") this.#close();
    else return;
    event.preventDefault();
  }
}
