// A planned analysis: freezing, amending, running, correcting, signing and verifying its record.

import { setValues, valuesOf } from "./controls.js";
import { lockOptions, options, setOptions } from "./options.js";
import { lockPlan, planValues, showFaults, showPlan } from "./plan.js";
import { clearResult, showResult } from "./result.js";
import { ask, download, whileBusy } from "./server.js";
import { command, form, keep, phase, state, submission } from "./state.js";
import { isUndownloaded } from "./store.js";

const byId = (id) => document.getElementById(id);
const on = (id, act) => byId(id)?.addEventListener("click", ({ target }) => whileBusy(target, act));
const NEWS = {
  correct: "The correction is in the trail, and the result above is up to date.",
  sign: "The signature is in the trail.",
};

// Each of a record's forms, by the step that it takes.
function forms() {
  const steps = [...form.querySelectorAll("#review [data-step]")].map((each) => [each.dataset.step, each]);
  return { run: byId("run-fields"), amend: byId("amendment"), ...Object.fromEntries(steps) };
}

export function showPhase() {
  const now = phase();
  const locked = Boolean(state.record) && now !== "amending";
  for (const each of document.querySelectorAll("[data-in]")) each.hidden = !each.dataset.in.split(" ").includes(now);
  if (!byId("plan")) return;
  showPlan();
  lockOptions(locked);
  lockPlan(locked);
  byId("rerun").hidden = !(state.hasRun && ["frozen", "replacing"].includes(now));
  byId("undownloaded").hidden = !isUndownloaded(state);
  for (const [step, each] of Object.entries(forms())) setValues(state.fields[step] ?? {}, each);
}

export function detour(to) {
  keep({ detour: to });
  showPhase();
  if (to === "amending") byId("plan").open = true;
}

// Take one step, and show the record after it. Gives the problem if the step is refused.
export async function step(name) {
  const fields = forms()[name] ? valuesOf(forms()[name]) : {};
  const data = name === "run" ? {} : { text: "", files: [] };
  const reply = await ask(name, submission({ ...data, record: state.record, plan: planValues(), fields }));
  if (reply.problem?.kind === "shortfall") byId("absent").open = true;
  if (reply.problem) return reply.problem;
  const { record, fingerprint, html } = reply;
  keep({
    record,
    fingerprint,
    hasRun: reply.has_run,
    hasResult: Boolean(html),
    fields: { ...state.fields, [name]: {} },
  });
  if (name !== "open") keep({ detour: "" });
  for (const box of forms()[name]?.querySelectorAll("textarea") ?? []) box.value = "";
  for (const box of forms()[name]?.querySelectorAll("[type=checkbox]") ?? []) box.checked = false;
  if (state.detour !== "amending") {
    setOptions(reply.form.options, { unfold: false });
    keep({ options: options(), plan: reply.form.plan, matrix: reply.form.matrix });
    byId("plan").open = false;
  }
  byId("review").innerHTML = reply.review;
  byId("review-news").replaceChildren();
  showPhase();
  for (const [each, box] of Object.entries(forms())) box.open = Object.keys(state.fields[each] ?? {}).length > 0;
  if (html) showResult(html, { command, record, options: state.options }, `coincide-${command}-report`);
  else clearResult();
  return null;
}

async function settlePlan(name) {
  const problem = await step(name);
  showFaults(problem);
  if (problem) return;
  byId("frozen").focus();
  form.dispatchEvent(new Event("replanned"));
}

on("freeze", () => settlePlan("freeze"));
on("save-amendment", () => settlePlan("amend"));
on("amend", () => {
  detour("amending");
  form.querySelector("[data-options] [name]").focus();
});
on("drop-amendment", () => {
  keep({ detour: "" });
  return settlePlan("open");
});
on("replace", () => {
  detour("replacing");
  if (command !== "study") byId("chosen").querySelector("button").click(); // or new files would join the old
  byId("files").focus();
  form.dispatchEvent(new Event("replanned"));
});
on("keep-data", () => {
  detour("");
  byId("replace").focus();
});

on("download-record", () => {
  download(new Blob([state.record], { type: "application/json" }), `coincide-${command}-record.json`);
  keep({ downloaded: state.fingerprint });
  showPhase();
});

on("verify", async () => {
  const reply = await ask("verify", { record: state.record });
  byId("review-news").innerHTML = (reply.problem ?? reply).html;
});

on("close-record", () => {
  if (isUndownloaded(state) && !confirm("This version of the record was not downloaded. Close it anyway?")) return;
  keep({
    record: "",
    fingerprint: "",
    downloaded: "",
    hasRun: false,
    hasResult: false,
    detour: "",
    fields: {},
    calculated: false,
  });
  location.replace(location.pathname);
});

byId("review")?.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const box = target.closest("[data-step]");
  whileBusy(target, async () => {
    const problem = await step(box.dataset.step);
    const news = problem ? box.querySelector(".step-problem") : byId("review-news");
    news.innerHTML = problem?.html ?? `<p class="done">${NEWS[box.dataset.step]}</p>`;
    news.focus();
  });
});

form.addEventListener("input", ({ target }) => {
  const [name, box] = Object.entries(forms()).find(([, each]) => each?.contains(target)) ?? [];
  if (name) keep({ fields: { ...state.fields, [name]: valuesOf(box) } });
});
