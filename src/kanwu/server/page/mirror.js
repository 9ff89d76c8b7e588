// Draws the text with its marks, a line at a time. Lines that have not changed are left alone.

import { byId, element } from "./dom.js";

const mirror = byId("mirror");
let drawn = [];

/** The element that marks the draft's edit number `index`. */
export const markOf = (index) => mirror.getElementsByTagName("mark")[index];

export function indexAt(x, y) {
  const mark = document.elementsFromPoint(x, y).find((each) => each.localName === "mark");
  return [...mirror.getElementsByTagName("mark")].indexOf(mark);
}

export function drawMarks(draft) {
  const lines = split(draft);
  const shorter = Math.min(lines.length, drawn.length);
  const same = (at) => lines.at(at).key === drawn.at(at).key;
  let head = 0;
  while (head < shorter && same(head)) head++;
  let tail = 0;
  while (tail < shorter - head && same(-1 - tail)) tail++;

  const fresh = document.createDocumentFragment();
  for (const line of lines.slice(head, lines.length - tail)) fresh.append(draw(line));
  const range = new Range();
  range.setStart(mirror, head);
  range.setEnd(mirror, drawn.length - tail);
  range.deleteContents();
  range.insertNode(fresh);
  drawn = lines;
}

function split({ text, edits }) {
  let offset = 0;
  let next = 0;
  return text.split("\n").map((line) => {
    const marks = [];
    for (; edits[next]?.start <= offset + line.length; next++) {
      const { start, end, kind } = edits[next];
      marks.push([start - offset, end - offset, kind]);
    }
    offset += line.length + 1;
    return { line, marks, key: `${marks}\n${line}` };
  });
}

function draw({ line, marks }) {
  const drawing = element("div");
  let done = 0;
  for (let [start, end, kind] of marks) {
    let className = "";
    // A gap is shown on the character beside it.
    if (start === end && start > done) {
      className = "before";
      start -= line.codePointAt(start - 2) > 0xffff ? 2 : 1;
    } else if (start === end) {
      className = "after";
      end += line.codePointAt(start) > 0xffff ? 2 : 1;
    }
    const mark = element("mark", { className }, line.slice(Math.max(start, done), end));
    mark.dataset.kind = kind;
    drawing.append(line.slice(done, start), mark);
    done = end;
  }
  drawing.append(line ? line.slice(done) : element("br"));
  return drawing;
}
