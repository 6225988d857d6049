// A result on the page: the numbers at once, the charts when they are drawn, and the downloads.

import { element } from "./controls.js";
import { ask, download, whileBusy } from "./server.js";

const frame = document.getElementById("result");
const contents = document.getElementById("contents");
let current = null;

export function clearResult() {
  current = null;
  frame.replaceChildren();
  contents.replaceChildren();
}

export const hasResult = () => current !== null;

// `submission` is what gave this result, so charts and downloads always match the numbers.
export function showResult(html, submission, name) {
  current = { submission, name };
  frame.innerHTML = html;
  const links = [...frame.querySelectorAll(".heading")].map((heading, index) => {
    heading.id = `part-${index + 1}`;
    return element("li", {}, element("a", { href: `#${heading.id}` }, heading.textContent));
  });
  contents.replaceChildren(...links);
  const places = [...frame.querySelectorAll("[data-chart]")];
  if (places.length) requestAnimationFrame(() => setTimeout(drawCharts, 0, places, submission));
}

async function drawCharts(places, submission) {
  const { charts } = await ask("charts", submission);
  for (const place of places) {
    if (charts) place.replaceWith(element("img", charts[place.dataset.chart]));
    else place.textContent = "The chart could not be drawn. The numbers are not affected.";
  }
}

frame.addEventListener("click", ({ target: button }) => {
  const ending = button.dataset.download;
  if (!ending) return;
  const { submission, name } = current;
  const trouble = frame.querySelector("#download-problem");
  whileBusy(button, async () => {
    const { file, problem } = await ask(ending, submission);
    trouble.innerHTML = problem?.html ?? "";
    if (file) download(file, `${name}.${ending}`);
  });
});
