import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { FRUITS, keep } from "./state.js";

export const OPTIONS = FRUITS.map((name) => ({ value: name.toLowerCase(), label: name }));

/** Gives a widget its state, and keeps that where the test reads it. */
export function Kept({ name, initial = "", as = String, children }) {
  const [value, setValue] = useState(initial);
  useEffect(() => keep(name, as(value)));
  return (
    <div id={name} style={{ margin: "10px 0", width: 340 }}>
      {children(value, setValue)}
    </div>
  );
}

export function Form({ children }) {
  const submit = (event) => {
    event.preventDefault();
    keep("submitted", "yes");
  };
  return (
    <form onSubmit={submit} noValidate>
      {children}
      <button id="save">Save</button>
    </form>
  );
}

export const show = (content) => createRoot(document.querySelector("main")).render(content);
