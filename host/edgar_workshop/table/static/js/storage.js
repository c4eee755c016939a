// What the browser keeps: `tab` outlasts a reload.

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

export const tab = store("sessionStorage");

// Earlier releases kept the preferences in each browser.
export function formerPreferences() {
  const { get } = store("localStorage");
  return { ...get("setup"), language: get("language"), muted: get("muted") };
}
