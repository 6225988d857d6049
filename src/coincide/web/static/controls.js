// Reading and setting the named controls inside some elements.

const named = (scopes) => scopes.flatMap((scope) => [...scope.querySelectorAll("[name]")]);

export function valuesOf(...scopes) {
  const chosen = named(scopes).filter((control) => control.type !== "radio" || control.checked);
  return Object.fromEntries(chosen.map((each) => [each.name, each.type === "checkbox" ? each.checked : each.value]));
}

// A menu can be set to more than it lists, such as "mean-count,tantrum=overlap". That becomes its last choice.
function admit(menu, value) {
  menu.querySelector("[data-added]")?.remove();
  const captions = new Map([...menu.options].map((each) => [each.value, each.text]));
  if (!value || captions.has(value)) return;
  const choice = new Option(value, value);
  choice.dataset.added = "";
  if (value.includes("=")) {
    const inWords = (item, before, word) =>
      captions.has(word) ? `${before === "=" ? "" : `${before}All others`}: ${captions.get(word)}` : item;
    choice.text = "Chosen one by one";
    choice.dataset.detail = `${value.replace(/(^|[,=])([\w-]+)(?=,|$)/g, inWords).replace(/,(?! )/g, "; ")}.`;
  }
  menu.add(choice);
}

export function setValues(values, ...scopes) {
  for (const control of named(scopes).filter((each) => Object.hasOwn(values, each.name))) {
    const value = values[control.name];
    if (control.options) admit(control, value);
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.type === "radio") control.checked = control.value === value;
    else control.value = value;
  }
}

// Beside each menu, the explanation of the choice that is selected.
export function explainChoices(scope) {
  for (const menu of scope.querySelectorAll("select")) {
    const detail = menu.parentElement.querySelector(".detail");
    if (detail) detail.textContent = menu.selectedOptions[0]?.dataset.detail ?? "";
  }
}

// Open every fold that a control lies in.
export function reveal(control) {
  for (let fold = control.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
