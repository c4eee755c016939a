// What the browser keeps: `device` is shared by its tabs, and `tab` outlasts a reload.

// Storage may be forbidden or full; then a choice lasts as long as the page.
function store(area) {
  return {
    get(name) {
      try {
        const text = window[area].getItem(name);
        return /^[a-z]{2}$/.test(text) ? text : JSON.parse(text); // a language may be bare text
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        window[area].setItem(name, JSON.stringify(value));
      } catch {
        // See above.
      }
    },
  };
}

export const device = store("localStorage");
export const tab = store("sessionStorage");

// Another tab has changed this.
export function onStored(name, adopt) {
  addEventListener("storage", ({ key }) => key === name && adopt(device.get(name)));
}
