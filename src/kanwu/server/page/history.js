// Undo and redo, for typing and for decisions alike.

const MOST_CHARACTERS = 20_000_000;
const TYPING_PAUSE = 1000;

export class History {
  #past = [];
  #future = [];
  #lastTyped = -Infinity;

  get canUndo() {
    return this.#past.length > 0;
  }

  /** Remembers the draft from before a step. `effect` has the step's own `undo` and `redo`. */
  record(draft, effect) {
    this.#past.push({ draft, effect });
    this.#future = [];
    this.#lastTyped = -Infinity;
    let size = this.#past.reduce((sum, step) => sum + step.draft.text.length, 0);
    while (size > MOST_CHARACTERS && this.#past.length > 1)
      size -= this.#past.shift().draft.text.length;
  }

  /** A run of typing is one step, and so is all of one composition. */
  recordTyping(draft, isComposing) {
    if (!isComposing && performance.now() - this.#lastTyped > TYPING_PAUSE) this.record(draft);
    this.#lastTyped = performance.now();
  }

  undo(draft) {
    return this.#move(this.#past, this.#future, draft, "undo");
  }

  redo(draft) {
    return this.#move(this.#future, this.#past, draft, "redo");
  }

  #move(from, to, draft, direction) {
    const step = from.pop();
    if (!step) return draft;
    to.push({ draft, effect: step.effect });
    step.effect?.[direction]();
    this.#lastTyped = -Infinity;
    return step.draft;
  }
}
