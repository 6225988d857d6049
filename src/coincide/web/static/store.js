// What the user entered, kept for this tab only: it survives Back and reload, and ends with the tab.

const warning = document.getElementById("unsaved");

export function load(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

// When the browser's allowance is too small, the bulkiest parts are left out and the user is told.
export function save(key, state) {
  const withoutFiles = { ...state, files: [], matrix: null, calculated: false };
  const attempts = [state, withoutFiles, { ...withoutFiles, text: "" }, { ...withoutFiles, text: "", record: "" }];
  const kept = attempts.find((attempt) => {
    try {
      sessionStorage.setItem(key, JSON.stringify(attempt));
      return true;
    } catch {
      return false;
    }
  });
  warning.hidden = kept === state;
  return kept === state;
}

export function forget() {
  sessionStorage.clear();
  warning.hidden = true;
}

addEventListener("beforeunload", (event) => {
  if (!warning.hidden) event.preventDefault();
});
