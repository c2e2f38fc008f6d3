// The line at the top: where edits are saved, undo and redo, and the ways to take the values away.

import { byId } from "./dom.js";
import { edit } from "./edits.js";
import { figureAddress } from "./navigation.js";
import { notify } from "./notices.js";
import { inTurn, post, request } from "./server.js";
import { state, watch } from "./state.js";

export const fileName = (path) => path.split(/[\\/]/).findLast(Boolean);

watch(["sheet"], () => {
  const { summary, path, edited, canUndo, canRedo } = state.sheet;
  document.title = `${fileName(summary.source)} · Review`;
  Object.assign(byId("source"), { textContent: fileName(summary.source), title: summary.source });
  Object.assign(byId("saved"), {
    textContent: edited ? `Saved in ${fileName(path)}` : "",
    title: path,
  });
  byId("undo").disabled = !canUndo;
  byId("redo").disabled = !canRedo;
});

async function copyTable() {
  const address = `${figureAddress(state.document, state.sheet.figure)}/panels/${state.panel}/table`;
  // Safari lets only the click itself write to the clipboard, so the text is handed over as a promise.
  const table = request(address).then(
    async (response) => new Blob([await response.text()], { type: "text/plain" }),
  );
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": table })]);
  notify("Copied. Paste it into a spreadsheet.");
}

async function download(choice) {
  const response = await request(`documents/${state.document}/download/${choice}`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = decodeURIComponent(response.headers.get("File-Name"));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function finish() {
  await post("finish");
  state.sheet = null; // stills the keys
  byId("farewell").hidden = false;
}

byId("undo").onclick = () => edit("undo");
byId("redo").onclick = () => edit("redo");
byId("copy").onclick = () => inTurn(copyTable);
byId("finish").onclick = () => inTurn(finish);
byId("download").onchange = ({ target }) => {
  const choice = target.value;
  target.value = "";
  target.blur();
  inTurn(() => download(choice));
};
