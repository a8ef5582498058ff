import { DndContext, PointerSensor, useDraggable, useDroppable, useSensor, useSensors } from "@dnd-kit/core";
import Sortable from "sortablejs";
import { Form, Kept, show } from "../shared/page.jsx";
import { FRUITS, keep } from "../shared/state.js";

function Card() {
  const { attributes, listeners, setNodeRef, transform } = useDraggable({ id: "card" });
  const style = { translate: transform && `${transform.x}px ${transform.y}px` };
  return (
    <div id="card" ref={setNodeRef} style={style} {...attributes} {...listeners}>
      Card
    </div>
  );
}

const Column = () => (
  <div id="done" ref={useDroppable({ id: "done" }).setNodeRef} style={{ height: 90 }}>
    Done
  </div>
);

function Board({ onDrop }) {
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 8 } }));
  return (
    <DndContext sensors={sensors} onDragEnd={({ over }) => onDrop(over?.id)}>
      <Card />
      <Column />
    </DndContext>
  );
}

function mountSortable(list) {
  Sortable.create(list, { onEnd: () => keep("order", String([...list.children].map((it) => it.textContent))) });
}

show(
  <Form>
    <Kept name="kit">{(_, set) => <Board onDrop={set} />}</Kept>
    <ul ref={mountSortable}>
      {FRUITS.map((it) => (
        <li key={it} id={it} style={{ height: 30 }}>
          {it}
        </li>
      ))}
    </ul>
    <div id="note" draggable onDragStart={(event) => event.dataTransfer.setData("text/plain", "note")}>
      Note
    </div>
    <div
      id="shelf"
      style={{ height: 60, marginTop: 900 }}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => keep("shelf", event.dataTransfer.getData("text/plain"))}
    >
      Shelf
    </div>
  </Form>,
);
