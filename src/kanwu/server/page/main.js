// The page's state, and what each control does to it.

import { checkFile, checkText, fixFile } from "./api.js";
import { addWord, removeWord, setUpDictionary, words } from "./dictionary.js";
import { byId } from "./dom.js";
import { EMPTY, identity, withChanges, withEdits, withIgnored, withText } from "./draft.js";
import { saveCorrected, setUpFiles } from "./files.js";
import { History } from "./history.js";
import { drawMarks, indexAt } from "./mirror.js";
import { EXAMPLE, say, switchLanguage, translatePage } from "./strings.js";
import { drawCard, drawList, rowOf, scrollToCard } from "./suggestions.js";

const PAUSE = 300;

const area = byId("text");
const card = byId("card");

// The typed text waits while a file is open. `work` is whichever is shown.
const typed = { draft: EMPTY, history: new History() };
let work = typed;
let active = -1;
let level = null;
let composing = false;
let copied = "";
let problem = "";
let checking = null;
let toastTimer;

// Drawing

function draw() {
  const { draft, file } = work;
  const total = draft.edits.length;
  document.body.classList.toggle("file", Boolean(file));
  byId("mirror").ariaHidden = !file;
  if (!file && area.value !== draft.text) {
    area.value = draft.text;
    area.setSelectionRange(draft.caret, draft.caret);
  }
  drawMarks(draft);
  drawList(draft);
  drawCard(draft, active);

  const idle = !file && !draft.text;
  const state = problem ? "unchecked" : checking ? "checking" : "clean";
  const status = say(idle ? "suggestions" : total ? "found" : state, total);
  if (byId("status").textContent !== status) byId("status").textContent = status;
  document.querySelector("aside").ariaBusy = Boolean(checking);
  byId("welcome").hidden = !idle;
  byId("problem").hidden = !problem;
  byId("problem").firstChild.textContent = problem;
  byId("length").textContent = say("length", draft.text.replace(/[\ud800-\udbff]/g, "").length);
  byId("file-name").textContent = file?.name;
  byId("file-note").textContent = file?.manner ? say(file.manner) : "";
  byId("accept-all").hidden = !total;
  byId("download").hidden = !total || file?.manner === "readOnly";
  byId("download").ariaDisabled = Boolean(checking || problem);
  byId("undo").ariaDisabled = !work.history.canUndo;
  byId("copy").ariaDisabled = !draft.text;
}

function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 2500);
}

// Checking

const options = () => ({
  level,
  writer: byId("learner").checked ? "learner" : null,
  allow: words(),
});

/** Shows a draft and checks it, giving up any check that is under way. */
function show(draft, pause = 0) {
  work.draft = draft;
  active = -1;
  problem = "";
  checking?.abort();
  checking = work.file || draft.text ? new AbortController() : null;
  if (checking && !composing) setTimeout(check, pause, checking.signal);
  draw();
}

const recheck = () => show(work.draft);

async function check(signal) {
  if (signal.aborted) return;
  const { file, draft } = work;
  try {
    const answer = await (file
      ? checkFile(file, options(), signal)
      : checkText(draft.text, options(), signal));
    if (signal.aborted) return;
    if (file)
      file.manner = !answer.writable ? "readOnly" : answer.tracks_changes ? "tracked" : "direct";
    // The server's prose has U+FFFC for code and pictures.
    const text = file ? answer.text.replaceAll("\ufffc", "□") : draft.text;
    const open = draft.edits[active] && identity(draft.edits[active]);
    work.draft = withEdits({ ...draft, text }, answer.edits);
    byId("level").value = level = answer.level;
    const stillOpen = work.draft.edits.findIndex((edit) => identity(edit) === open);
    if (open && stillOpen < 0) closeCard();
    active = stillOpen;
  } catch (error) {
    if (signal.aborted) return;
    problem = error.message;
  }
  checking = null;
  draw();
}

// The card

function openCard(index, takeFocus) {
  active = index;
  drawCard(work.draft, active);
  if (card.hidden) return;
  if (takeFocus) byId(work.file ? "ignore" : "accept").focus({ preventScroll: true });
  scrollToCard(index);
}

function closeCard() {
  const edit = work.draft.edits[active];
  if (edit && card.contains(document.activeElement)) {
    work.draft = { ...work.draft, caret: edit.end };
    leaveCard(active);
  }
  openCard(-1);
}

function leaveCard(index) {
  if (work.file) return (rowOf(index) ?? byId("close-file")).focus({ preventScroll: true });
  area.setSelectionRange(work.draft.caret, work.draft.caret);
  area.focus({ preventScroll: true });
}

function step(forward) {
  const { edits } = work.draft;
  const caret = work.file ? 0 : area.selectionStart;
  const behind = edits.filter((edit) => edit.end < caret).length;
  const next = active < 0 ? behind - !forward : active + (forward ? 1 : -1);
  if (edits.length) openCard((next + edits.length) % edits.length, true);
}

/** A button's handler for the open suggestion. By keyboard, the next one then opens. */
const decision = (decide) => (event) => {
  const index = active;
  const edit = work.draft.edits[index];
  const before = { ...work.draft, caret: edit.end };
  const [after, effect] = decide(before, edit);
  work.history.record(before, effect);
  show(after);
  if (event.detail === 0 && after.edits.length) openCard(index % after.edits.length, true);
  else if (event.pointerType !== "touch") leaveCard(index);
};

byId("accept").onclick = decision((draft, edit) => [withChanges(draft, [edit])]);
byId("ignore").onclick = decision((draft, edit) => [withIgnored(draft, edit)]);
byId("allow").onclick = decision((draft, { word }) => {
  addWord(word);
  const edits = draft.edits.filter((edit) => edit.word !== word);
  return [
    { ...draft, edits },
    { undo: () => removeWord(word), redo: () => addWord(word) },
  ];
});

document.onclick = ({ target, clientX, clientY }) => {
  const row = target.closest("#list button");
  if (row) openCard(Number(row.value), true);
  else if (card.contains(target)) return;
  else if (target.closest("#paper")) openCard(indexAt(clientX, clientY));
  else closeCard();
};
window.onresize = () => drawCard(work.draft, active);

// Typing

function undo(redo) {
  if (!composing) show(redo ? work.history.redo(work.draft) : work.history.undo(work.draft));
  if (document.activeElement === document.body || card.contains(document.activeElement))
    leaveCard(0);
}

area.oninput = ({ inputType = "" }) => {
  if (inputType.startsWith("insertFrom")) typed.history.record(typed.draft);
  else typed.history.recordTyping(typed.draft, composing);
  if (area.value !== typed.draft.text)
    show(withText(typed.draft, area.value, area.selectionEnd), PAUSE);
};
area.onbeforeinput = (event) => {
  if (!event.inputType.startsWith("history")) return;
  event.preventDefault();
  undo(event.inputType === "historyRedo");
};
area.addEventListener("compositionstart", () => {
  typed.history.recordTyping(typed.draft, false);
  composing = true;
  recheck();
});
area.addEventListener("compositionend", () => {
  composing = false;
  show(withText(typed.draft, area.value, area.selectionEnd), PAUSE);
});
// Until the mirror has grown, the text area may scroll by itself.
area.onscroll = () => area.scrollTo(0, 0);

document.onkeydown = (event) => {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  const letter = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if (event.key === "F8") step(!event.shiftKey);
  else if (event.key === "Escape") closeCard();
  else if (letter === "z") undo(event.shiftKey);
  else if (letter === "y" && event.ctrlKey) undo(true);
  else return;
  event.preventDefault();
};

// Buttons

function replaceDraft(draft) {
  typed.history.record(typed.draft);
  show(draft);
  if (matchMedia("(pointer: fine)").matches) leaveCard();
}

byId("example").onclick = () => replaceDraft({ ...EMPTY, text: EXAMPLE });
byId("accept-all").onclick = () => {
  const { edits } = typed.draft;
  replaceDraft(withChanges(typed.draft, edits));
  toast(say("accepted", edits.length));
};
byId("undo").onclick = () => undo(false);
byId("retry").onclick = byId("learner").onchange = recheck;
byId("level").onchange = ({ target }) => {
  level = target.value;
  recheck();
};
byId("language").onclick = () => {
  switchLanguage();
  draw();
};
byId("copy").onclick = async () => {
  if (!area.value) return;
  try {
    await navigator.clipboard.writeText(area.value);
  } catch {
    // A page that comes over plain HTTP from another machine has no clipboard.
    area.select();
    if (!document.execCommand("copy")) return toast(say("notCopied"));
  }
  copied = area.value;
  toast(say("copied"));
};
window.onbeforeunload = (event) => {
  if (area.value && ![copied, EXAMPLE].includes(area.value)) event.preventDefault();
};

// Files

async function openFile([file, another]) {
  if (!file || another) return toast(say("oneFile"));
  try {
    const bytes = new Blob([await file.arrayBuffer()]);
    work = { file: { name: file.name, bytes }, history: new History() };
    show(EMPTY);
  } catch (error) {
    toast(say("refused", error.message));
  }
}

byId("close-file").onclick = () => {
  work = typed;
  recheck();
  leaveCard();
};
byId("download").onclick = async () => {
  if (checking || problem) return;
  const { file, draft } = work;
  try {
    saveCorrected(file.name, await fixFile(file, options(), draft.ignored));
  } catch (error) {
    problem = error.message;
    draw();
  }
};

setUpFiles(openFile);
setUpDictionary(recheck);
translatePage();
show(withText(EMPTY, area.value, area.selectionEnd));
