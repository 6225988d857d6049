// The worksheet's option controls, and the aids that the data fill in: column picks and category lists.

import { element, explainChoices, reveal, setValues, valuesOf } from "./controls.js";
import { joined, split } from "./delimited.js";
import { form, state } from "./state.js";

const groups = [...form.querySelectorAll("[data-options]")];
const picks = document.getElementById("observer-picks");
const MOST_PICKS = 30;

const control = (name) => document.getElementById(`option-${name}`);
const itemsIn = (text) =>
  split(text, ",")[0]
    .map((name) => name.trim())
    .filter(Boolean);
const listIn = (box) => itemsIn(box.value);
const OF_VARIABLE = /^(?=.*,)\s*("(?:[^"]|"")*"|[^=,"]*[^=,"<>!])=((?:"[^"]*"|[^="])*)$/; // as in options/kinds.py

function isUntouched(box) {
  if (box.type === "checkbox") return !box.checked;
  return box.value === (box.options ? box.options[0].value : box.dataset.default);
}

function enter(box, text) {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

export const options = () => valuesOf(...groups);

// A folded group opens when something in it is changed from elsewhere, so that no setting is out of sight.
export function setOptions(values, { unfold = true } = {}) {
  const before = options();
  setValues(values, ...groups);
  for (const [name, value] of Object.entries(options())) {
    if (unfold && value !== before[name]) reveal(control(name));
  }
  refreshOptions();
}

export function refreshOptions() {
  explainChoices(form);
  for (const field of form.querySelectorAll("[data-options] [data-applies-with]")) {
    const [other, ...choices] = field.dataset.appliesWith.split(" ");
    const chosen = control(other)?.value.split(/[,=]/); // several, if it differs by behavior or variable
    const applies = !chosen || chosen.some((each) => choices.includes(each));
    field.hidden = !applies && isUntouched(field.querySelector("[name]")) && !field.contains(document.activeElement);
  }
  const matrix = document.getElementById("matrix");
  if (matrix) matrix.hidden = matrix.parentElement.querySelector("select").value !== "own matrix";
  if (matrix) matrix.querySelector(".help").textContent = state.matrix ? `Using ${state.matrix.name}` : "";
  for (const pick of picks?.children ?? []) pick.ariaPressed = listIn(control("observers")).includes(pick.textContent);
}

// A plan fixes every option but these, which are chosen for each report.
export const NOT_PLANNED = ["pseudonymize", "full"];

export function lockOptions(locked) {
  for (const each of groups.flatMap((group) => [...group.querySelectorAll("input, select, textarea, button")])) {
    each.disabled = locked && !NOT_PLANNED.includes(each.name);
  }
}

// Each category with its variable, or with "" if it is for all of them.
export function declaredCategories() {
  return (control("categories")?.value ?? "").split("\n").flatMap((line) => {
    const [, variable = "", labels = line] = line.match(OF_VARIABLE) ?? [];
    return [...new Set(itemsIn(labels))].map((label) => [itemsIn(variable)[0] ?? "", label]);
  });
}

export function offerObservers(names) {
  const offered = names.length > MOST_PICKS ? [] : names;
  const shown = [...(picks?.children ?? [])].map((pick) => pick.textContent);
  if (JSON.stringify(offered) === JSON.stringify(shown)) return; // new buttons would lose the focus, or a click
  const button = (name) => element("button", { type: "button", disabled: control("observers").disabled }, name);
  picks?.replaceChildren(...offered.map(button));
  refreshOptions();
}

picks?.addEventListener("click", ({ target }) => {
  if (target === picks) return;
  const [chosen, name] = [listIn(control("observers")), target.textContent];
  const names = chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name];
  enter(control("observers"), joined(names, ","));
});

form.addEventListener("click", ({ target }) => {
  const box = control("categories");
  if (!target.dataset.categories || box.matches(":disabled")) return;
  if (!box.value.trim()) enter(box, target.dataset.categories);
  box.focus();
});
