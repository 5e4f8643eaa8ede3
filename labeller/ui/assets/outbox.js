// Actions that the server has not yet confirmed, in order. They outlive a reload.

export class Outbox {
  /** False once the browser has refused to store something. */
  durable = true;
  #prefix;
  #actions = [];

  constructor(api) {
    // An item for each action, so that two tabs never overwrite each other's.
    this.#prefix = `labeller:${api}:`;
    this.#tryStorage(() => {
      this.#actions = Object.keys(localStorage)
        .filter((name) => name.startsWith(this.#prefix))
        .map((name) => JSON.parse(localStorage.getItem(name)))
        .sort((one, other) => one.order - other.order);
    });
  }

  get actions() {
    return this.#actions;
  }

  add(fields) {
    const order = Math.max(Date.now(), (this.#actions.at(-1)?.order ?? 0) + 1);
    const action = { ...fields, key: crypto.randomUUID(), order };
    this.#actions.push(action);
    this.#tryStorage(() => localStorage.setItem(this.#prefix + action.key, JSON.stringify(action)));
  }

  remove(actions) {
    this.#actions = this.#actions.filter((action) => !actions.includes(action));
    this.#tryStorage(() => actions.forEach(({ key }) => localStorage.removeItem(this.#prefix + key)));
  }

  #tryStorage(use) {
    try {
      use();
    } catch {
      this.durable = false;
    }
  }
}
