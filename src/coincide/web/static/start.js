// The start page: ask only the questions that apply, and show the server's suggestion.

import { setValues, valuesOf } from "./controls.js";
import { load, save } from "./store.js";

const guide = document.getElementById("guide");
const suggestion = document.getElementById("suggestion");
let latest = 0;

async function suggest() {
  const answers = valuesOf(guide);
  const turn = ++latest;
  save("guide", answers);
  for (const question of guide.querySelectorAll("fieldset:not([data-kinds=''])")) {
    question.hidden = !question.dataset.kinds.split(" ").includes(answers.kind);
  }
  if (!answers.kind) return;
  const html = await (await fetch(`/suggestion?${new URLSearchParams(answers)}`)).text();
  if (turn === latest) suggestion.innerHTML = html;
}

setValues(load("guide") ?? {}, guide);
guide.addEventListener("change", suggest);
suggest();
