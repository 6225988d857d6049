// All that the user has entered on this worksheet, and the phase that follows from it.

import { load, save } from "./store.js";

export const form = document.getElementById("worksheet");
export const command = form.dataset.command;

const key = location.pathname;
const stored = load(key);

export const state = {
  options: {},
  text: document.getElementById("text")?.value ?? "",
  files: [],
  edited: "", // the file that `text` came from, by way of an edit in the table
  matrix: null,
  calculated: "example" in form.dataset,
  mode: "quick",
  plan: {},
  record: "",
  fingerprint: "",
  downloaded: "", // the fingerprint of the record when it was last downloaded
  hasRun: false,
  hasResult: false,
  detour: "", // "amending" or "replacing", away from a frozen record
  fields: {}, // of each of a record's forms
  ...stored,
};

export function keep(changes = {}) {
  save(key, Object.assign(state, changes));
}

// Elements name the phases in which they are shown, in `data-in`.
export function phase() {
  if (!state.record) return state.mode === "planned" ? "planning" : "quick";
  return state.detour || (state.hasResult ? "recorded" : "frozen");
}

export function submission(more = {}) {
  const { options, text, edited, files, matrix } = state;
  return { command, options, text: files.length ? "" : text, edited, files, matrix, ...more };
}
