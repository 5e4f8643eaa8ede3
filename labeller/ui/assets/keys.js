// The keyboard. Commands use no letter or digit, which leaves them all for classes.

const COMMANDS = {
  Enter: "accept",
  " ": "skip",
  ".": "unsure",
  Backspace: "undo",
  ArrowLeft: "undo",
  ArrowRight: "redo",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
  ArrowUp: "brighter",
  ArrowDown: "darker",
  Escape: "reset",
  ",": "guesses",
  "/": "search",
  "?": "help",
};
const FIELDS = "input, textarea, select, [contenteditable], dialog, [role=listbox], [role=menu]";

/** Listens until `signal` aborts. `classKey` gives what a class's key does, if it is one. */
export function listen(commands, classKey, signal) {
  // Whoever reached a control with Tab expects Enter, Space and the arrows to work that control.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), { capture: true, signal });

  const onKey = (event) => {
    const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Tab") tabbed = true;
    if (event.isComposing || event.target.closest?.(FIELDS)) return;
    if (tabbed && event.target !== document.body && /^(Enter| |Arrow.*)$/.test(key)) return;

    let run;
    if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) {
      if (!event.altKey) run = { z: event.shiftKey ? commands.redo : commands.undo, y: commands.redo }[key];
    } else {
      run = commands[COMMANDS[key]] ?? classKey(key);
      if (!run && /^[\p{L}\p{N}]$/u.test(key) && !event.repeat) {
        event.stopPropagation(); // or Streamlit takes R and C for itself
        return commands.search(); // the letter then lands in the field
      }
    }
    if (!run) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) run();
  };
  addEventListener("keydown", onKey, { capture: true, signal });
}
