// Joins a session, its view and the keyboard to the place that Streamlit gives us.

import { element } from "./dom.js";
import { listen } from "./keys.js";
import { Session } from "./session.js";
import { View } from "./view.js";

const STREAMLIT_NOTICE = "[data-testid=stDialog] button[aria-label=Close]";

// A session outlives its screen: it goes on saving while another page is open.
const screens = new Map();

export default function mount({ parentElement, data }) {
  if (!screens.has(data.api)) screens.set(data.api, build(data));
  const screen = screens.get(data.api);
  const { root, session } = screen;
  if (root.parentNode !== parentElement) parentElement.append(root);

  screen.listening?.abort();
  const listening = (screen.listening = new AbortController());
  listen(screen.commands, screen.classKey, listening.signal);
  session.link.watching = true;
  session.link.sync();
  return () => {
    listening.abort();
    if (screen.listening === listening) session.link.watching = false;
  };
}

function build({ api, reasons, markup }) {
  const root = element("div", { className: "lb", innerHTML: markup });
  const session = new Session(api);
  const view = new View(root, session, reasons);
  const { stage, parts } = view;
  session.onChange = () => {
    view.render();
    // Streamlit's own notice of a lost server would cover ours, and blames the internet.
    if (session.link.failure && root.isConnected) document.querySelector(STREAMLIT_NOTICE)?.click();
  };
  view.render();

  const commands = {
    accept: () => view.guesses.length && session.answer("label", view.guesses[0][0].id, "guess"),
    skip: () => session.answer("skip"),
    unsure: () => session.answer("unsure"),
    undo: () => session.undo(),
    redo: () => session.redo(),
    zoomIn: () => stage.zoom(1),
    zoomOut: () => stage.zoom(-1),
    brighter: () => stage.brighten(1),
    darker: () => stage.brighten(-1),
    reset: () => (session.current?.why === "fix" ? session.leaveFix() : stage.reset()),
    resetView: () => stage.reset(),
    guesses: () => view.toggleGuesses(),
    search: () => parts.search.focus(),
    help: () => view.showHelp(),
    closeHelp: () => parts.help.close(),
    discard: () => session.link.discardRefused(),
  };
  const classKey = (key) => {
    const found = view.classes.find((each) => each.key === key);
    return found && (() => session.answer("label", found.id));
  };

  for (const button of root.querySelectorAll("[data-command]")) button.onclick = commands[button.dataset.command];
  parts.help.onkeydown = (event) => {
    event.stopPropagation(); // Streamlit would swallow Escape
    if (event.key === "?" && !event.repeat) parts.help.close();
  };
  parts.help.onclick = ({ target }) => target === parts.help && parts.help.close();
  // A clicked button must not take the focus, or Space and Enter would press it again.
  root.onmousedown = (event) => event.target.closest("button") && event.preventDefault();
  addEventListener("beforeunload", (event) => {
    if (!session.outbox.durable && session.outbox.actions.length) event.preventDefault();
  });
  return { root, session, commands, classKey };
}
