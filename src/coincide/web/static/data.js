// The three ways to bring data (paste, file, table), kept in step with one another.

import { element } from "./controls.js";
import { Grid } from "./grid.js";
import { encoded, onDrop, pathOf } from "./server.js";

const byId = (id) => document.getElementById(id);
const MOST_NAMED = 4;
const IN_ORDER = new Intl.Collator(undefined, { numeric: true }).compare;
const REPLACED = ". A new file has replaced an earlier one of the same name.";
const HIDDEN = /\/([.~]|__MACOSX)/; // what programs leave inside a folder

// A folder's videos and documents stay behind, and so do not count against the limit.
function mayHoldData(path) {
  const endings = byId("folder").dataset.endings.split(" ");
  return !HIDDEN.test(path) && endings.some((ending) => path.toLowerCase().endsWith(ending));
}

export class DataEntry {
  // `state` holds `text` and `files`; files, if any, are the data. `onChange` hears how they changed.
  constructor(state, onChange, onFailure) {
    Object.assign(this, { state, onChange, onFailure, text: byId("text"), picker: byId("files") });
    this.grid = new Grid(byId("grid"), (text) =>
      this.#set({ text, files: [], edited: state.files[0]?.name ?? state.edited }, "cell"),
    );
    this.text.value = state.text;
    this.text.addEventListener("input", ({ inputType }) => {
      const isNew = inputType === "insertFromPaste" || !this.text.value.trim();
      this.#set({ text: this.text.value, edited: isNew ? "" : state.edited }, "text");
    });
    for (const picker of [this.picker, byId("folder")]) {
      picker.addEventListener("change", async () => {
        await this.#take([...picker.files]);
        picker.value = "";
      });
    }
    byId("choose-folder").addEventListener("click", () => byId("folder").click());
    byId("chosen")
      .querySelector("button")
      .addEventListener("click", () => {
        this.#set({ files: [] }, "files");
        this.picker.focus();
      });
    onDrop((files) => this.text.offsetParent && this.#take(files));
    this.#showFiles();
    this.show({});
  }

  get isEmpty() {
    return !this.state.files.length && !this.state.text.trim();
  }

  // Show the server's reading of the cells.
  show({ table }) {
    const { root } = this.grid;
    root.hidden = !table && !this.isEmpty;
    root.inert = false;
    root.querySelector("h3").textContent = table ? "Your table" : "Or type into the table";
    this.grid.show(table ?? { rows: [JSON.parse(root.dataset.header)] });
  }

  offerNames({ columns = [], sheet = [] }) {
    for (const [list, names] of Object.entries({ columns, sheet })) {
      byId(`known-${list}`).replaceChildren(...names.map((value) => element("option", { value })));
    }
  }

  async #take(chosen) {
    if (!chosen.length) return;
    const files = chosen.filter((file) => !file.webkitRelativePath || mayHoldData(pathOf(file)));
    try {
      if (!files.length) throw new Error("That folder holds no file of a kind that Coincide reads.");
      if (files.reduce((bytes, file) => bytes + file.size, 0) > Number(this.picker.dataset.most)) {
        throw new Error(this.picker.dataset.tooLarge);
      }
      const added = await Promise.all(files.map(encoded));
      const earlier = this.state.files;
      const others = earlier.filter((old) => !added.some(({ name }) => name === old.name));
      this.#set({ files: [...others, ...added] }, "files");
      if (others.length < earlier.length) byId("chosen").querySelector("p").append(REPLACED);
    } catch (error) {
      this.onFailure(error.message);
    }
  }

  #set(changes, how) {
    const filesChanged = how === "files" || this.state.files.length > 0;
    Object.assign(this.state, changes);
    if (how === "cell") this.text.value = changes.text;
    this.#showFiles();
    this.onChange({ keepTable: how === "cell", filesChanged });
  }

  #showFiles() {
    const paths = this.state.files.map(({ name }) => name).sort(IN_ORDER);
    const folder = paths[0]?.match(/^[^/]*\//)?.[0];
    const shared = folder && paths.every((path) => path.startsWith(folder));
    const names = paths.map((path) => (shared ? path.slice(folder.length) : path));
    const from = shared ? `, from the folder ${folder.slice(0, -1)}` : "";
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
    const instead = this.state.text.trim() ? ", in place of the pasted table" : "";
    const chosen = byId("chosen");
    chosen.hidden = !names.length;
    chosen.querySelector("p").textContent = `Using ${names.slice(0, MOST_NAMED).join(", ")}${more}${from}${instead}`;
    chosen.querySelector("button").textContent =
      names.length > 1 ? `Remove all ${names.length} files` : "Remove the file";
    this.text.disabled = names.length > 0;
  }
}
