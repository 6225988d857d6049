// What the user entered, kept for this tab only: it survives Back and reload, and ends with the tab.

const warning = document.getElementById("unsaved");
let forgotten = false; // a reply that arrives after clearing must not bring anything back

export function load(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

// When the browser's allowance is too small, the bulkiest parts are left out and the user is told.
export function save(key, state) {
  if (forgotten) return true;
  const withoutFiles = { ...state, files: [], matrix: null, calculated: false };
  const withoutData = { ...withoutFiles, text: "" };
  const kept = [state, withoutFiles, withoutData, { ...withoutData, record: "" }].find((attempt) => {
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
  forgotten = true;
  sessionStorage.clear();
  warning.hidden = true;
}

export const isUndownloaded = (state) => Boolean(state?.record) && state.downloaded !== state.fingerprint;

// The page's own links keep the tab's storage. Any other way out may be the tab closing.
let staying = false;
export function go(address) {
  staying = true;
  location.assign(address);
}

addEventListener("click", ({ target }) => {
  staying ||= Boolean(target.closest('a[href^="/"]'));
  setTimeout(() => (staying = false), 1000);
});

addEventListener("beforeunload", (event) => {
  const losesRecord = !staying && Object.keys(sessionStorage).map(load).some(isUndownloaded);
  if (!warning.hidden || losesRecord) event.preventDefault();
});
