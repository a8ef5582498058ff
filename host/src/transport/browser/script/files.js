// Uploads a made-up file, so that nothing on disk can be sent, or one that the host has given.
/* exported upload */

/** @typedef {{name: string, type: string | null, base64: string}} GivenFile */

const XML = '<?xml version="1.0" encoding="UTF-8"?>\n';
const OFFICE = "http://schemas.openxmlformats.org";
const OFFICE_TYPE = "application/vnd.openxmlformats-officedocument";

/** @param {string} base64 */
function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
}

/** One page with a line of text. */
function samplePdf() {
  const text = "BT /F1 12 Tf 20 100 Td (A sample file.) Tj ET";
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
    `<</Length ${text.length}>>\nstream\n${text}\nendstream`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  ];
  let [body, table] = ["%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"];
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}${table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`;
}

/** An archive with no compression. @param {Record<string, string>} files in ASCII */
function sampleZip(files) {
  const bytes = (/** @type {string} */ text) => [...text].map((char) => char.charCodeAt(0));
  const long = (/** @type {number} */ n) => [0, 8, 16, 24].map((shift) => (n >>> shift) & 255);
  /** @param {number} crc @param {number} byte */
  const addToCrc = (crc, byte) =>
    Array.from({ length: 8 }).reduce((/** @type {number} */ it) => (it >>> 1) ^ (it & 1 ? 0xedb88320 : 0), crc ^ byte);
  /** @type {number[][]} */
  const [entries, directory] = [[], []];
  for (const [name, text] of Object.entries(files)) {
    const sizes = [~bytes(text).reduce(addToCrc, -1), text.length, text.length, name.length].flatMap(long);
    const header = [20, 0, 0, 0, 0, 0, 0, 0, 33, 0, ...sizes];
    directory.push(
      ...bytes("PK\x01\x02"),
      20,
      0,
      ...header,
      ...Array(10).fill(0),
      ...long(entries.length),
      ...bytes(name),
    );
    entries.push(...bytes("PK\x03\x04"), ...header, ...bytes(name + text));
  }
  const count = Object.keys(files).length;
  const end = [
    ...bytes("PK\x05\x06"),
    0,
    0,
    0,
    0,
    count,
    0,
    count,
    0,
    ...long(directory.length),
    ...long(entries.length),
    0,
    0,
  ];
  return Uint8Array.from([...entries, ...directory, ...end]);
}

/** @param {string} kind @param {string} target */
function relation(kind, target) {
  return `${XML}<Relationships xmlns="${OFFICE}/package/2006/relationships"><Relationship Id="r1" Type="${OFFICE}/officeDocument/2006/relationships/${kind}" Target="${target}"/></Relationships>`;
}

/** @param {[string, string, string][]} parts the path, type and content of each, the main one first @param {Record<string, string>} others */
function sampleOfficeFile(parts, others = {}) {
  const types = parts.map(([path, type]) => `<Override PartName="/${path}" ContentType="${OFFICE_TYPE}.${type}+xml"/>`);
  return sampleZip({
    "[Content_Types].xml": `${XML}<Types xmlns="${OFFICE}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${types.join("")}</Types>`,
    "_rels/.rels": relation("officeDocument", parts[0][0]),
    ...Object.fromEntries(parts.map(([path, , content]) => [path, XML + content])),
    ...others,
  });
}

function sampleDocument() {
  const content = `<document xmlns="${OFFICE}/wordprocessingml/2006/main"><body><p><r><t>A sample file.</t></r></p></body></document>`;
  return sampleOfficeFile([["word/document.xml", "wordprocessingml.document.main", content]]);
}

function sampleWorkbook() {
  const space = `xmlns="${OFFICE}/spreadsheetml/2006/main"`;
  const book = `<workbook ${space} xmlns:r="${OFFICE}/officeDocument/2006/relationships"><sheets><sheet name="Sample" sheetId="1" r:id="r1"/></sheets></workbook>`;
  const sheet = `<worksheet ${space}><sheetData><row><c t="inlineStr"><is><t>sample</t></is></c></row></sheetData></worksheet>`;
  return sampleOfficeFile(
    [
      ["xl/workbook.xml", "spreadsheetml.sheet.main", book],
      ["xl/sheet.xml", "spreadsheetml.worksheet", sheet],
    ],
    { "xl/_rels/workbook.xml.rels": relation("worksheet", "sheet.xml") },
  );
}

/** @param {string} type */
function samplePicture(type) {
  const canvas = new OffscreenCanvas(64, 64);
  canvas.getContext("2d")?.fillRect(0, 0, 64, 64);
  return canvas.convertToBlob({ type });
}

/** By extension. @type {Record<string, [string, (type: string) => BlobPart | Promise<Blob>]>} */
const SAMPLE_FILES = {
  csv: ["text/csv", () => "name\nsample\n"],
  docx: [`${OFFICE_TYPE}.wordprocessingml.document`, sampleDocument],
  gif: ["image/gif", () => bytesOf("R0lGODlhAQABAIAAAAAAAP///yH5BAAAAAAALAAAAAABAAEAAAICRAEAOw==")],
  jpeg: ["image/jpeg", samplePicture],
  jpg: ["image/jpeg", samplePicture],
  json: ["application/json", () => '{"name": "sample"}\n'],
  pdf: ["application/pdf", samplePdf],
  png: ["image/png", samplePicture],
  svg: [
    "image/svg+xml",
    () => '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><rect width="64" height="64"/></svg>\n',
  ],
  txt: ["text/plain", () => "A sample file.\n"],
  webp: ["image/webp", samplePicture],
  xlsx: [`${OFFICE_TYPE}.spreadsheetml.sheet`, sampleWorkbook],
  xml: ["application/xml", () => `${XML}<sample/>\n`],
  zip: ["application/zip", () => sampleZip({ "sample.txt": "A sample file.\n" })],
};

/** @param {string} name */
async function sampleFile(name) {
  const extension = name.split(".").pop()?.toLowerCase() ?? "";
  const [type, make] = SAMPLE_FILES[Object.hasOwn(SAMPLE_FILES, extension) ? extension : "txt"];
  return new File([await make(type)], name, { type });
}

/** The input that a click on an element opens, which need not be in the document. @param {Element} element */
async function inputOpenedBy(element) {
  /** @type {HTMLInputElement | undefined} */
  let opened;
  const note = (/** @type {unknown} */ it) => it instanceof HTMLInputElement && it.type === "file" && (opened = it);
  const listen = (/** @type {Event} */ event) => note(event.composedPath()[0]);
  const inputs = /** @type {any} */ (HTMLInputElement.prototype);
  const { click, showPicker } = inputs;
  for (const name of ["click", "showPicker"])
    intercept(inputs, name, (original, self, args) => note(self) || original.apply(self, args));
  addEventListener("click", listen, true);
  try {
    return (await clickOn(element)) ? await until(() => opened, 300) : undefined;
  } finally {
    Object.assign(inputs, { click, showPicker });
    removeEventListener("click", listen, true);
  }
}

/** @param {Element} element @param {string} name @param {GivenFile} [given] */
async function upload(element, name, given) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(
    given ? new File([bytesOf(given.base64)], name, { type: given.type ?? "" }) : await sampleFile(name),
  );
  const isInput = element instanceof HTMLInputElement && element.type === "file";
  if (isInput) mark(element);
  const input = isInput ? element : await inputOpenedBy(element);
  if (input) {
    input.files = dataTransfer.files;
    return announceChange(input);
  }
  const send = (/** @type {string} */ type) =>
    element.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true }));
  send("dragenter");
  // A drop zone says that it takes the file by cancelling the event.
  if (send("dragover")) throw new Failure("it opens no file chooser, and takes no dropped file");
  send("drop");
}
