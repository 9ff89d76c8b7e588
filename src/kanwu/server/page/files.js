// Choosing, dropping and saving files.

import { byId, element } from "./dom.js";
import { say } from "./strings.js";

export function setUpFiles(open) {
  const input = byId("file");
  const overlay = byId("drop");
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");

  byId("open-file").onclick = () => input.click();
  input.onchange = () => {
    open([...input.files]);
    input.value = "";
  };
  document.ondragover = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    overlay.hidden = false;
  };
  overlay.ondragleave = () => (overlay.hidden = true);
  document.ondrop = (event) => {
    overlay.hidden = true;
    if (!hasFiles(event)) return;
    event.preventDefault();
    open([...event.dataTransfer.files]);
  };
}

export function saveCorrected(name, blob) {
  const download = name.replace(/(\.[^.]+)?$/, `${say("suffix")}$1`);
  const href = URL.createObjectURL(blob);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
