// The frame around the image: zoom, panning and brightness.

const ZOOMS = [1, 1.5, 2, 3, 5, 8];
const BRIGHTNESSES = [0.4, 0.6, 0.8, 1, 1.4, 2, 3, 5];

export class Stage {
  #zoom = 1;
  #brightness = 1;

  constructor(frame, badge) {
    Object.assign(this, { frame, badge });
    // Touch pans by the browser's own scrolling.
    frame.onpointermove = ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons === 1 && pointerType === "mouse") frame.scrollBy(-movementX, -movementY);
    };
  }

  show(image) {
    const shown = this.frame.firstElementChild;
    if (shown === image) return;
    if (shown && image) shown.replaceWith(image); // in one step, so that the panning stays
    else this.frame.replaceChildren(image ?? "");
  }

  zoom(steps) {
    this.#set(step(ZOOMS, this.#zoom, steps), this.#brightness);
  }

  brighten(steps) {
    this.#set(this.#zoom, step(BRIGHTNESSES, this.#brightness, steps));
  }

  reset() {
    this.#set(1, 1);
  }

  #set(zoom, brightness) {
    const { frame } = this;
    const keepCentre = (scrolled, size) => ((scrolled + size / 2) * zoom) / this.#zoom - size / 2;
    const left = keepCentre(frame.scrollLeft, frame.clientWidth);
    const top = keepCentre(frame.scrollTop, frame.clientHeight);
    [this.#zoom, this.#brightness] = [zoom, brightness];
    frame.style.setProperty("--zoom", zoom);
    frame.style.setProperty("--filter", brightness === 1 ? "none" : `brightness(${brightness})`);
    frame.classList.toggle("lb-zoomed", zoom > 1);
    frame.scrollTo(left, top);
    const changes = [zoom !== 1 && `Zoom ×${zoom}`, brightness !== 1 && `Brightness ×${brightness}`];
    this.badge.textContent = [...changes, "Reset"].filter(Boolean).join(" · ");
    this.badge.hidden = !changes.some(Boolean);
  }
}

const step = (values, value, steps) => values[values.indexOf(value) + steps] ?? value;
