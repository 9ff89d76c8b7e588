export const byId = (id) => document.getElementById(id);

/** Children that are strings become text nodes, so no text is ever read as markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A value kept in this browser and shared by its tabs; in memory where storage is forbidden. */
export function stored(name, area = "localStorage") {
  const key = `kanwu.${name}`;
  let unsaved;
  return {
    get: () => {
      try {
        return unsaved ?? JSON.parse(window[area].getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        window[area].setItem(key, JSON.stringify(value));
      } catch {
        unsaved = value;
      }
    },
  };
}
