// Drags an element onto another with the real pointer, which serves HTML's drag and drop too.
/* exported drag, canBeDragged, takesDrops */

/** A framework's root listens for every event. */
const MOST_OWN_LISTENERS = 30;
/** In milliseconds. Some lists begin a drag only after a long press. */
const LONG_PRESS = 350;
const DRAG_STEPS = 6;
const SAID_TO_DRAG =
  "[draggable=true], [aria-grabbed], [aria-roledescription*=drag i], [aria-roledescription*=sortable i]";

/** @param {Element} element */
function canBeDragged(element) {
  if (element.matches(SAID_TO_DRAG)) return true;
  const isExplained = element.matches("[aria-describedby][role=button][tabindex]");
  if (isExplained && element.ariaDescribedByElements?.some((it) => /\bdrag/i.test(it.textContent))) return true;
  // A list may make its item draggable only once it is pressed.
  const list = element.parentElement && handlers.get(element.parentElement);
  return Boolean(
    list &&
    list.size < MOST_OWN_LISTENERS &&
    list.has("dragover") &&
    (list.has("pointerdown") || list.has("mousedown")),
  );
}

/** @param {Element} element */
function takesDrops(element) {
  if (element === document.body) return false;
  const types = handlers.get(element);
  // An editor listens for text that is dropped into it.
  if (types)
    return (
      (types.has("drop") || types.has("dragover")) && types.size < MOST_OWN_LISTENERS && !element.matches(":read-write")
    );
  if (!/^(div|ul|ol|li|section|td|tr|label)$/.test(element.localName)) return false;
  return element.hasAttribute("aria-dropeffect") || listensTo(element, "drop", "onDrop");
}

/** @param {Point} from @param {Point} to */
async function glide(from, to) {
  for (let step = 1; step <= DRAG_STEPS; step++) {
    const along = (/** @type {"x" | "y"} */ axis) => from[axis] + ((to[axis] - from[axis]) * step) / DRAG_STEPS;
    await gesture({ do: "move", at: { x: along("x"), y: along("y") } });
    await pause(16);
  }
}

/** What is dragged may lie over it. @param {Element} element */
function middleOf(element) {
  const isInSight = ({ top, bottom, left, right } = element.getBoundingClientRect()) =>
    bottom > 20 && top < innerHeight - 20 && right > 20 && left < innerWidth - 20;
  if (!isInSight()) element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const { top, bottom, left, right } = element.getBoundingClientRect();
  return {
    x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  };
}

/** @param {Element} source @param {Element | undefined} destination */
async function drag(source, destination) {
  if (!destination?.isConnected) throw new Failure("the place to drop it left the page");
  const handle = canBeDragged(source) ? source : ([...source.querySelectorAll("*")].find(canBeDragged) ?? source);
  let hasBegun = false;
  const begin = () => (hasBegun = true);
  addEventListener("dragstart", begin, true);
  // A press that starts no drag must not count as a click.
  operation.withheld.add("click");
  try {
    for (const hold of [20, LONG_PRESS]) {
      const from = await reach(handle);
      if (!from) throw new Failure("it is out of reach");
      await gesture({ do: "move", at: from });
      operation.changed.clear();
      await gesture({ do: "down", at: from });
      await pause(hold);
      const lifted = { x: from.x + 6, y: from.y + 6 };
      await glide(from, lifted);
      const to = middleOf(destination);
      await glide(lifted, to);
      // A list reorders only while the pointer moves over it.
      const at = { x: to.x + 1, y: to.y + 1 };
      await letDraw(60);
      await gesture({ do: "move", at });
      await letDraw(60);
      await gesture({ do: "up", at });
      if (await until(() => hasBegun || operation.changed.size > 0, 60)) return;
    }
  } finally {
    removeEventListener("dragstart", begin, true);
  }
  getSelection()?.removeAllRanges();
  throw new Failure("it cannot be dragged");
}
