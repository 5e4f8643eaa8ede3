// The line to the server. One request is out at a time, so actions arrive in order.

const POLL_MS = 700;
const TIMEOUT_MS = 8000;
const PATIENCE_MS = 10000;
const LARGEST_BATCH = 200;

/** Resolves to the server's JSON, or rejects with a reason that a person can read. */
export async function post(url, body) {
  let response, text;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new Error("Labeller is not answering. If it was stopped, start it again.");
  }
  if (response.ok) return JSON.parse(text);
  const explained = response.headers.get("Content-Type") === "application/json";
  const reason = explained ? JSON.parse(text).error : `Labeller failed (${response.status}). Its terminal says why.`;
  throw Object.assign(new Error(reason), { refused: response.status === 422 });
}

export class Link {
  /** Why the latest request failed, or null. */
  failure = null;
  /** An action that the server will never take, or null. */
  refused = null;
  /** Whether to keep asking for news when there is nothing to send. */
  watching = false;
  #failingSince = null;
  #busy = false;
  #timer;

  constructor(url, outbox, onNews) {
    Object.assign(this, { url, outbox, onNews });
  }

  /** True when more answers would only pile up unsaved. */
  get blocked() {
    const tooLong = this.failure !== null && performance.now() - this.#failingSince > PATIENCE_MS;
    return tooLong || this.refused !== null;
  }

  async sync() {
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    // After a failure they go singly, so that a refusal points at one action.
    const actions = this.outbox.actions.slice(0, this.failure ? 1 : LARGEST_BATCH);
    const began = performance.now();
    let desk = null;
    try {
      desk = await post(this.url, { actions });
      this.outbox.remove(actions);
      this.failure = this.refused = this.#failingSince = null;
    } catch (error) {
      this.failure = error.message;
      this.refused = error.refused && actions.length === 1 ? actions[0] : null;
      this.#failingSince ??= began;
    }
    this.#busy = false;
    const waiting = this.outbox.actions.length > 0;
    if (waiting && desk) this.sync();
    else if (waiting || this.watching) this.#timer = setTimeout(() => this.sync(), POLL_MS);
    this.onNews(desk);
  }

  discardRefused() {
    this.outbox.remove([this.refused]);
    this.refused = null;
    this.sync();
  }
}
