// What the host calls.
Object.defineProperty(window, "__explore", {
  value: { aim, dropFocus, focusField, mark, outline, quiet, setValue, snapshot },
});
