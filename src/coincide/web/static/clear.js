// "Clear everything", on every page.

import { forget } from "./store.js";

const dialog = document.getElementById("clear-dialog");

document.getElementById("clear").addEventListener("click", () => dialog.showModal());

dialog.addEventListener("submit", (event) => {
  if (event.submitter.value !== "clear") return;
  forget();
  location.assign("/");
});

// A page that Back restores from memory may show what has since been cleared or corrected.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});
