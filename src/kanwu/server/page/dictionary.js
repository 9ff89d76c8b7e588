// The user's own words. They stay in the browser, and go with each request.

import { byId, element, stored } from "./dom.js";
import { say } from "./strings.js";

const saved = stored("dictionary");

export const words = () => saved.get() ?? [];
export const addWord = (word) => saved.set([...new Set([...words(), word])]);
export const removeWord = (word) => saved.set(words().filter((each) => each !== word));

export function setUpDictionary(changed) {
  const input = byId("word");

  function draw() {
    const items = words().map((word) => {
      const onclick = () => update(removeWord, word);
      return element(
        "li",
        {},
        element("button", { ariaLabel: say("remove", word), onclick }, word),
      );
    });
    byId("words").replaceChildren(...items);
  }

  function update(change, word) {
    if (word) change(word);
    draw();
    input.focus();
    changed();
  }

  byId("open-dictionary").onclick = () => {
    draw();
    byId("dictionary").showModal();
  };
  byId("add-word").onsubmit = (event) => {
    event.preventDefault();
    update(addWord, input.value.trim());
    input.value = "";
  };
}
