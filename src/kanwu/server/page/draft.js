// A text with its suggestions. A draft is never changed, so that undoing is going back to one.

export const EMPTY = { text: "", edits: [], ignored: [], caret: 0 };

export const identity = (edit) => `${edit.start} ${edit.end} ${edit.replacement}`;

export function withEdits(draft, edits) {
  const ignored = new Set(draft.ignored.map(identity));
  return { ...draft, edits: edits.filter((edit) => !ignored.has(identity(edit))) };
}

export function withIgnored(draft, edit) {
  return withEdits({ ...draft, ignored: [...draft.ignored, edit] }, draft.edits);
}

/** The draft after typing, which left the caret behind what was typed. */
export function withText(draft, text, caret) {
  const old = draft.text;
  const shorter = Math.min(old.length, text.length);
  const longestTail = Math.min(shorter, text.length - caret);
  let tail = 0;
  while (tail < longestTail && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  let start = 0;
  while (start < shorter - tail && old[start] === text[start]) start++;
  const replacement = text.slice(start, text.length - tail);
  return { ...withChanges(draft, [{ start, end: old.length - tail, replacement }]), caret };
}

/** Makes sorted changes. Suggestions move with their text, and those that a change hits go. */
export function withChanges(draft, changes) {
  const head = changes
    .map(
      (change, i) => draft.text.slice(changes[i - 1]?.end ?? 0, change.start) + change.replacement,
    )
    .join("");
  const text = head + draft.text.slice(changes.at(-1).end);
  const [edits, ignored] = [draft.edits, draft.ignored].map((each) => moved(each, changes));
  return { text, edits, ignored, caret: head.length };
}

function moved(edits, changes) {
  let passed = 0;
  let shift = 0;
  const isBefore = (change, edit) => change.end < edit.start + Number(edit.start < edit.end);
  return edits
    .toSorted((a, b) => a.start - b.start)
    .flatMap((edit) => {
      for (; passed < changes.length && isBefore(changes[passed], edit); passed++) {
        const { start, end, replacement } = changes[passed];
        shift += replacement.length - (end - start);
      }
      const isHit = changes[passed]?.start < Math.max(edit.end, edit.start + 1);
      return isHit ? [] : [{ ...edit, start: edit.start + shift, end: edit.end + shift }];
    });
}
