// Elements are built from nodes and strings, never from markup, so users' names stay text.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const drawn = new WeakMap();

/** Redraws a part only if what it shows has changed, which keeps focus, scroll and clicks. */
export function draw(part, state, children) {
  const signature = JSON.stringify(state);
  if (drawn.get(part) === signature) return;
  drawn.set(part, signature);
  part.replaceChildren(...children());
}

export function write(part, text) {
  draw(part, text, () => [text]);
}

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
