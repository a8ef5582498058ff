import { placeholder } from "@codemirror/view";
import { EditorView, basicSetup } from "codemirror";
import { Editor, EditorState } from "draft-js";
import "draft-js/dist/Draft.css";
import Quill from "quill";
import "quill/dist/quill.snow.css";
import { Form, Kept, show } from "../shared/page.jsx";
import { keep } from "../shared/state.js";

function mountQuill(element) {
  const quill = new Quill(element, { theme: "snow", placeholder: "Tell it" });
  quill.on("text-change", () => keep("quill", quill.getText().trim()));
}

function mountCodeMirror(parent) {
  const listener = EditorView.updateListener.of(({ state }) => keep("code", state.doc.toString()));
  new EditorView({ parent, extensions: [basicSetup, placeholder("Write it"), listener] });
}

const FRAMED = `<body contenteditable oninput="localStorage.framed = this.innerText">`;

show(
  <Form>
    <div id="quill">
      <label>Story</label>
      <div ref={mountQuill} />
    </div>
    <label>Script</label>
    <div id="code" ref={mountCodeMirror} />
    <Kept name="draft" initial={EditorState.createEmpty()} as={(it) => it.getCurrentContent().getPlainText()}>
      {(value, set) => (
        <>
          <label>Body</label>
          <Editor editorState={value} onChange={set} placeholder="Say it" />
        </>
      )}
    </Kept>
    <iframe srcDoc={FRAMED} />
  </Form>,
);
