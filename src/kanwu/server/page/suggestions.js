// The list of suggestions, and the card that opens at a mark.

import { byId, element } from "./dom.js";
import { markOf } from "./mirror.js";
import { say } from "./strings.js";

const MOST_LISTED = 200;
const REACH = 4;
const GAP = 8;

const segmenter = new Intl.Segmenter("zh", { granularity: "word" });
const list = byId("list");
const card = byId("card");

const languageOf = (edit) => (/\p{Script=Han}/u.test(edit.message) ? "zh" : "en");

export function drawList(draft) {
  const focused = list.contains(document.activeElement) && document.activeElement.value;
  const rows = draft.edits.slice(0, MOST_LISTED).map((edit, value) => {
    const row = element(
      "button",
      { value },
      element("span", { className: "change", lang: languageOf(edit) }, ...change(draft.text, edit)),
      element("span", { className: "kind" }, say(edit.kind)),
    );
    row.dataset.kind = edit.kind;
    return element("li", {}, row);
  });
  const more = draft.edits.length - rows.length;
  list.replaceChildren(...rows, ...(more ? [element("li", {}, say("more", more))] : []));
  if (focused) rowOf(focused)?.focus();
}

export const rowOf = (index) => list.querySelector(`[value="${index}"]`);

/** Opens the card for the draft's edit number `index`, or closes it if there is none. */
export function drawCard(draft, index) {
  for (const each of document.querySelectorAll(".active")) each.classList.remove("active");
  const edit = draft.edits[index];
  card.hidden = !edit;
  if (!edit) return;
  card.dataset.kind = edit.kind;
  byId("card-kind").textContent = say(edit.kind);
  byId("card-confidence").textContent = say("confidence", Math.floor(edit.confidence * 100));
  byId("card-change").replaceChildren(...change(draft.text, edit));
  byId("card-reason").lang = byId("card-change").lang = languageOf(edit);
  byId("card-reason").textContent =
    edit.message + (edit.obstacle ? say("obstacle", edit.obstacle) : "");
  byId("allow").hidden = !edit.word;
  byId("allow").textContent = say("allow", edit.word);

  const mark = markOf(index);
  for (const each of [mark, rowOf(index)]) each?.classList.add("active");
  const paper = card.parentElement.getBoundingClientRect();
  const { left, bottom } = mark.getBoundingClientRect();
  const furthest = paper.width - card.offsetWidth - GAP;
  card.style.left = `${Math.max(GAP, Math.min(left - paper.left - 2 * GAP, furthest))}px`;
  card.style.top = `${bottom - paper.top + GAP}px`;
}

export function scrollToCard(index) {
  const row = rowOf(index);
  if (row && list.scrollHeight > list.clientHeight) row.scrollIntoView({ block: "nearest" });
  for (const each of [markOf(index), card]) each.scrollIntoView({ block: "nearest" });
}

/** The edit among the nearest whole words of its clause. */
function change(text, { start, end, original, replacement }) {
  const [before] = text.slice(Math.max(start - 6 * REACH, 0), start).match(/[\p{L}\p{N} ]*\p{P}*$/u);
  const [after] = text.slice(end, end + 6 * REACH).match(/^[\p{L}\p{N} ]*/u);
  const first = segmenter.segment(before).containing(before.length - REACH);
  const last = segmenter.segment(after).containing(REACH - 1);
  return [
    before.slice(first?.index),
    original && element("del", {}, original),
    replacement && element("ins", {}, replacement),
    after.slice(0, last && last.index + last.segment.length),
  ];
}
