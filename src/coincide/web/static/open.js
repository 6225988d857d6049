// Opening a saved record: verify it, then hand it to its worksheet.

import { setValues, valuesOf } from "./controls.js";
import { ask, onDrop, problemOf } from "./server.js";
import { go, isUndownloaded, load, save } from "./store.js";

const byId = (id) => document.getElementById(id);
const [form, picker, onward] = ["opening", "record-file", "continue"].map(byId);
const state = load("/record") ?? { name: "", record: "", fields: {} };
let command = null;

function tell(html) {
  byId("verdict").innerHTML = html;
  onward.hidden = !command;
}

async function verify() {
  command = null;
  state.fields = valuesOf(form);
  save("/record", state);
  if (!state.name) return tell(problemOf("Choose a record file first.").html);
  byId("record-name").textContent = `Using ${state.name}`;
  tell("");
  const { record } = state;
  const reply = await ask("verify", { record, fields: state.fields });
  if (record !== state.record) return undefined;
  command = reply.command;
  return tell((reply.problem ?? reply).html);
}

async function take([file]) {
  if (!file) return;
  command = null;
  try {
    if (file.size > Number(picker.dataset.most)) throw new Error(picker.dataset.tooLarge);
    Object.assign(state, { record: await file.text(), name: file.name });
    verify();
  } catch (error) {
    tell(problemOf(error.message).html);
  }
  picker.value = "";
}

onward.addEventListener("click", () => {
  const address = `/worksheet/${command}/record`;
  const question = "The record that you opened before has changes that were not downloaded. Replace it?";
  if (isUndownloaded(load(address)) && !confirm(question)) return;
  sessionStorage.removeItem("/record");
  const { fingerprint } = JSON.parse(state.record);
  if (save(address, { record: state.record, fingerprint, downloaded: fingerprint })) go(address);
  else tell(problemOf("This record is too large for the browser to hold. Use the command line for it.").html);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  verify();
});
form.addEventListener("input", () => save("/record", Object.assign(state, { fields: valuesOf(form) })));
picker.addEventListener("change", () => take(picker.files));
onDrop(take);
setValues(state.fields, form);
if (picker.files.length) take(picker.files); // chosen before this script had loaded
else if (state.name) verify();
