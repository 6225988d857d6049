// The plan's form: a definition for each declared category, and marks on the fields that are at fault.

import { element, reveal, setValues, valuesOf } from "./controls.js";
import { declaredCategories } from "./options.js";
import { form, keep, state } from "./state.js";

const fields = document.getElementById("plan-fields");
const definitions = document.getElementById("definitions");
const trouble = document.getElementById("plan-problem");

const controlNamed = (name) =>
  [...form.querySelectorAll("[data-options] [name], #plan-fields [name]")].find((each) => each.name === name);

export const planValues = () => valuesOf(fields);

// Definitions stay in `state.plan` while their category is being retyped.
export function showPlan() {
  const boxes = declaredCategories().map(([variable, category], index) => {
    const id = `definition-${index}`;
    const label = element("label", { htmlFor: id }, `Definition of ${category}${variable && ` in ${variable}`}`);
    const name = `definitions.${variable && `${variable}.`}${category}`;
    return element(
      "div",
      { className: "field" },
      label,
      element("textarea", { id, name, rows: 2 }),
    );
  });
  definitions?.replaceChildren(...boxes);
  setValues(state.plan, fields);
}

export function lockPlan(locked) {
  for (const each of fields.querySelectorAll("[name]")) each.disabled = locked;
}

export function showFaults(problem) {
  trouble.innerHTML = problem?.html ?? "";
  for (const each of form.querySelectorAll(".field [aria-invalid]")) each.ariaInvalid = null;
  for (const name of problem?.controls ?? []) controlNamed(name)?.setAttribute("aria-invalid", "true");
  if (problem) trouble.focus();
}

fields?.addEventListener("input", ({ target }) => {
  target.ariaInvalid = null;
  keep({ plan: { ...state.plan, ...planValues() } });
});

trouble?.addEventListener("click", ({ target }) => {
  const control = controlNamed(target.dataset.control);
  if (control) reveal(control);
  control?.focus();
});
