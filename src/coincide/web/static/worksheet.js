// A worksheet from question to result: what happens when something is entered, calculated or refused.

import { setValues, valuesOf } from "./controls.js";
import { DataEntry } from "./data.js";
import { NOT_PLANNED, offerObservers, options, refreshOptions, setOptions } from "./options.js";
import { showFaults } from "./plan.js";
import { detour, showPhase, step } from "./record.js";
import { clearResult, hasResult, showResult } from "./result.js";
import { ask, encoded, problemOf, whileBusy } from "./server.js";
import { command, form, keep, phase, state, submission } from "./state.js";
import { go, isUndownloaded, load, save } from "./store.js";

const byId = (id) => document.getElementById(id);
const [trouble, progress] = ["problem", "progress"].map(byId);
const PAUSE = 300; // ms without typing before the table is read again

const data = byId("sources") && new DataEntry(state, dataChanged, (message) => showProblem(problemOf(message)));
let version = 0; // of the entries; a reply to an earlier version is dropped
let refusedAt = -1; // a refused calculation says more than a reading of the same entries
let tableIsStale = true;
let timer;

// The same news again is neither announced again nor allowed to take the keyboard's focus.
const told = new Map();
function tell(region, html = "") {
  if (told.get(region) !== html) region.innerHTML = html;
  told.set(region, html);
}

function showProblem(problem) {
  tell(trouble, problem?.html);
  data?.grid.mark(problem?.places ?? []);
}

async function read() {
  clearTimeout(timer);
  timer = undefined;
  const asked = version;
  if (!data) return;
  const reply = data.isEmpty ? {} : await ask("read", submission());
  if (asked !== version) return;
  if (tableIsStale) data.show(reply);
  data.offerNames(reply);
  offerObservers(reply.observers ?? []);
  const focused = document.activeElement.closest("#reading select")?.id;
  tell(byId("reading"), reply.html);
  if (focused) (byId(focused) ?? trouble).focus();
  if (refusedAt !== version) showProblem(reply.problem);
  if (tableIsStale) data.grid.revealMark();
  tableIsStale &&= !reply.table && !data.isEmpty;
}

function changed() {
  version++;
  keep({ options: options(), calculated: false });
  if (!state.record && hasResult()) {
    clearResult();
    progress.textContent = "Something has changed. Calculate again for the new result.";
  }
  clearTimeout(timer);
  timer = setTimeout(read, PAUSE);
}

function dataChanged({ keepTable, filesChanged }) {
  tableIsStale = !keepTable;
  data.grid.root.inert = tableIsStale; // an edit to the old cells would overwrite the new data
  if (filesChanged && !state.record) setOptions({ sheet: "" });
  changed();
}

// Each choice for a variable or behavior holds the whole option, so a stale menu would undo the latest change.
function holdMenus(name) {
  const menus = [...form.querySelectorAll("#reading select")].filter((each) => each.dataset.option === name);
  for (const menu of menus) menu.disabled = menu !== document.activeElement;
  if (menus.length) told.delete(byId("reading"));
}

function optionChanged(name) {
  refreshOptions();
  if (name === "categories") showPhase();
  holdMenus(name);
  if (["sheet", "sheets"].includes(name)) tableIsStale = true;
  changed();
  if (NOT_PLANNED.includes(name) && state.hasResult) {
    clearResult(); // or a download in the meantime would still hold the names
    step("open").then(showFaults);
  }
}

async function quickLook() {
  const [asked, sent] = [version, submission()];
  const reply = await ask("result", sent);
  if (asked !== version) return null;
  if (reply.problem) return reply.problem;
  showResult(reply.html, sent, `coincide-${command}-report`);
  keep({ calculated: true });
  return null;
}

// Needed again once the table is read, as that moves everything below it.
function keepFocusInView() {
  if (document.activeElement === trouble) trouble.scrollIntoView({ block: "nearest" });
  if (document.activeElement === byId("result")) byId("result").scrollIntoView();
}

async function calculate({ quietly = false } = {}) {
  if (["planning", "amending"].includes(phase())) {
    const first =
      phase() === "planning" ? "Freeze the plan first, or choose “Quick look”." : "Save the amendment first.";
    showFaults(problemOf(first));
    return;
  }
  clearTimeout(timer);
  progress.textContent = "Calculating…";
  const problem = await (state.record ? step("run") : quickLook());
  progress.textContent = "";
  refusedAt = problem ? version : -1;
  showProblem(problem);
  if (problem) {
    data?.grid.revealMark();
    trouble.focus();
  } else if (!quietly && hasResult()) {
    byId("result").focus();
  }
  keepFocusInView();
  if (timer || tableIsStale) read().then(keepFocusInView);
}

// A remedy sets options and tries again. Under a frozen plan it starts an amendment instead.
function remedy(values, wasCalculating) {
  const amends = state.record && !Object.keys(values).every((name) => NOT_PLANNED.includes(name));
  if (amends) detour("amending");
  setOptions(values);
  Object.keys(values).forEach(optionChanged);
  showProblem(null);
  if (amends) byId("amend-reason").focus();
  else if (wasCalculating) calculate();
  else (state.hasResult ? byId("result") : byId("reading"))?.focus();
}

// A remedy that needs another worksheet takes the data there. This one stays as it is, for Back.
function moveTo(other, values) {
  const address = `/worksheet/${other}`;
  const question = "That worksheet holds a record with changes that were not downloaded. Replace it?";
  if (isUndownloaded(load(address)) && !confirm(question)) return;
  const { text, files, edited, matrix } = state;
  save(address, { options: values, text, files, edited, matrix, calculated: true });
  go(address);
}

trouble.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.row) data?.grid.reveal(dataset.row - 1, dataset.column - 1)?.focus();
  else if (dataset.command) moveTo(dataset.command, JSON.parse(dataset.values));
  else if (dataset.values) remedy({ ...valuesOf(trouble), ...JSON.parse(dataset.values) }, refusedAt === version);
});

// One variable's level or weights, or one behavior's method or scoring.
byId("reading")?.addEventListener("change", ({ target }) => {
  if (state.record) detour("amending");
  setOptions({ [target.dataset.option]: target.value });
  optionChanged(target.dataset.option);
});

byId("result").addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.command) moveTo(dataset.command, JSON.parse(dataset.values));
  else if (dataset.values) remedy(JSON.parse(dataset.values), !state.record);
});

form.addEventListener("input", ({ target }) => {
  if (target.name === "mode") {
    keep({ mode: target.value });
    showFaults(null);
    showPhase();
    changed();
  } else if (target.name && target.closest("[data-options]")) {
    target.ariaInvalid = null;
    optionChanged(target.name);
  }
});

byId("matrix-file")?.addEventListener("change", async ({ target }) => {
  try {
    keep({ matrix: target.files[0] ? await encoded(target.files[0]) : null });
    optionChanged("matrix");
  } catch (error) {
    showProblem(problemOf(error.message));
  }
});

// Enter in a box presses the button of its own small form. It never calculates where that would add to a record.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input:not([type=file])")) return;
  const inner = event.target.closest(".problem, #review details");
  if (inner || phase() !== "quick") event.preventDefault();
  inner?.querySelector(".actions button").click();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(byId("calculate"), calculate);
});

form.addEventListener("replanned", () => {
  version++;
  read();
});

async function restore() {
  const fromGuide = Object.fromEntries(new URLSearchParams(location.search));
  history.replaceState(null, "", location.pathname + location.hash);
  setOptions({ ...state.options, ...(state.record ? {} : fromGuide) });
  if (byId("mode")) setValues({ mode: state.mode }, byId("mode"));
  keep({ options: options() });
  showPhase();
  if (state.record) showFaults(await step("open"));
  if (state.calculated && phase() === "quick") await calculate({ quietly: true });
  else await read();
}

restore();
