// Images that are fetched and decoded before they are needed.

export class Images {
  #entries = new Map();

  constructor(api, onSettled) {
    Object.assign(this, { api, onSettled });
  }

  url(sample) {
    return `${this.api}/samples/${sample}/image`;
  }

  /** The decoded element, or null while there is none. */
  ready(sample) {
    const entry = this.#entries.get(sample);
    return entry?.state === "ready" ? entry.element : null;
  }

  failed(sample) {
    return this.#entries.get(sample)?.state === "failed";
  }

  /** Holds just these samples. Any that failed are tried again. */
  keep(samples) {
    const held = this.#entries;
    this.#entries = new Map();
    for (const sample of new Set(samples)) {
      const entry = held.get(sample) ?? { state: "loading" };
      if (!held.has(sample) || entry.state === "failed") this.#load(sample, entry);
      this.#entries.set(sample, entry);
    }
  }

  async #load(sample, entry) {
    const element = new Image();
    Object.assign(element, { src: this.url(sample), alt: "The image to label", draggable: false });
    element.dataset.sample = sample;
    try {
      await element.decode();
      if (entry.state !== "ready") Object.assign(entry, { state: "ready", element });
    } catch {
      if (entry.state !== "ready") entry.state = "failed";
    }
    this.onSettled(sample);
  }
}
