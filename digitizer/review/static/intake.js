// Takes files that are dropped, pasted or chosen.

import { byId } from "./dom.js";
import { entries, load } from "./navigation.js";
import { inTurn, post } from "./server.js";
import { state, update } from "./state.js";

async function take(file) {
  const { document, summary } = await post(`documents?name=${encodeURIComponent(file.name)}`, file);
  update({ documents: state.documents.toSpliced(document, 1, summary) });
  const first = entries().find((entry) => entry.document === document);
  if (!first) throw new Error(`No figure was found in ${file.name}`);
  await load(first);
}

function takeAll(files) {
  for (const file of files) inTurn(() => take(file), `Reading ${file.name}…`);
}

const showDropping = (isOver) => document.body.classList.toggle("dropping", isOver);

addEventListener("dragover", (event) => {
  event.preventDefault();
  showDropping(event.dataTransfer.types.includes("Files"));
});
addEventListener("dragleave", () => showDropping(false));
addEventListener("drop", (event) => {
  event.preventDefault();
  showDropping(false);
  takeAll(event.dataTransfer.files);
});
addEventListener("paste", (event) => {
  // Cells copied from a spreadsheet bring a picture of themselves along.
  if (!(event.target instanceof HTMLInputElement)) takeAll(event.clipboardData.files);
});

byId("open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  takeAll([...target.files]);
  target.value = "";
};
