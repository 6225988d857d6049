// An editable table of text boxes. It always has a spare row and column, and shows a long table a page at a time.

import { element } from "./controls.js";
import { joined, split } from "./delimited.js";

const PAGE = 50;
const LEAST_ROWS = 5;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], Enter: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const letters = (index) =>
  (index < 26 ? "" : letters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
const filledLength = (items, isFilled) => items.findLastIndex(isFilled) + 1;
const placeOf = (box) => [Number(box.dataset.row), Number(box.dataset.column)];

export class Grid {
  // `onEdit` gets the whole table as text. Rows and columns count from 0 here, and from 1 in a refusal's places.
  constructor(root, onEdit) {
    Object.assign(this, { root, onEdit, table: root.querySelector("table"), pager: root.querySelector(".pager") });
    this.places = [];
    this.table.addEventListener("input", ({ target }) => this.#put(...placeOf(target), [[target.value]]));
    this.table.addEventListener("paste", (event) => this.#paste(event));
    this.table.addEventListener("keydown", (event) => this.#move(event));
    this.pager.addEventListener("click", ({ target }) => {
      if (target.dataset.step) this.#turnTo(this.first + PAGE * Number(target.dataset.step));
    });
  }

  show({ rows, delimiter = "\t", whole = true, height, width }) {
    Object.assign(this, { rows, delimiter, whole });
    this.root.querySelector(".help").textContent = whole
      ? "The table grows as you type. The arrow keys and Enter move between cells."
      : `This is the start of ${height.toLocaleString("en")} rows and ${width.toLocaleString("en")} columns. ` +
        "All of them are used. To change a table this large, edit its source.";
    this.#turnTo(0);
  }

  // A place with no row is a whole column, and one with no column a whole row.
  mark(places) {
    this.places = places.filter(([row, column]) => row || column);
    for (const box of this.table.querySelectorAll("input")) this.#markBox(box);
  }

  revealMark() {
    const [row, column] = this.places[0] ?? [];
    if (row && !this.table.contains(document.activeElement)) this.reveal(row - 1, (column ?? 1) - 1);
  }

  // Bring a cell into the table's frame, without moving the page.
  reveal(row, column) {
    if (row >= this.#size()[0]) return undefined;
    if (row < this.first || row >= this.first + PAGE) this.#turnTo(row - (row % PAGE));
    const box = this.#box(row, column);
    const frame = this.table.parentElement;
    if (box) frame.scrollTo(box.parentElement.offsetLeft - frame.clientWidth / 2, box.parentElement.offsetTop - 120);
    return box;
  }

  #box(row, column) {
    return this.table.querySelector(`[data-row="${row}"][data-column="${column}"]`);
  }

  #filled() {
    const height = filledLength(this.rows, (row) => row.some(Boolean));
    return [height, this.rows.reduce((most, row) => Math.max(most, filledLength(row, Boolean)), 0)];
  }

  #size() {
    const [height, width] = this.#filled();
    return this.whole ? [Math.max(height + 1, LEAST_ROWS), width + 1] : [height, width];
  }

  #turnTo(first) {
    if (first < 0 || (first > 0 && first >= this.#size()[0])) return;
    this.first = first;
    const corner = element("th", { scope: "col" }, element("span", { className: "unseen" }, "Row"));
    this.table.replaceChildren(element("thead", {}, element("tr", {}, corner)), element("tbody"));
    this.table.parentElement.scrollTop = 0;
    this.#grow();
  }

  // Add the boxes that are missing, leaving alone the one in which the user is typing.
  #grow() {
    const [height, width] = this.#size();
    const [head, body] = [this.table.tHead.rows[0], this.table.tBodies[0]];
    const last = Math.min(height, this.first + PAGE);
    while (head.cells.length <= width) head.append(element("th", { scope: "col" }, letters(head.cells.length - 1)));
    for (let row = this.first; row < Math.max(last, this.first + body.rows.length); row++) {
      const line =
        body.rows[row - this.first] ?? body.appendChild(element("tr", {}, element("th", { scope: "row" }, row + 1)));
      while (line.cells.length < head.cells.length) line.append(this.#cell(row, line.cells.length - 1));
    }
    this.pager.hidden = height <= PAGE;
    this.pager.querySelector("span").textContent =
      `Rows ${this.first + 1} to ${last} of ${height.toLocaleString("en")}`;
  }

  #cell(row, column) {
    const box = element("input", { type: "text", value: this.rows[row]?.[column] ?? "", readOnly: !this.whole });
    box.ariaLabel = `Row ${row + 1}, column ${letters(column)}`;
    Object.assign(box.dataset, { row, column });
    this.#markBox(box);
    return element("td", {}, box);
  }

  #markBox(box) {
    const [row, column] = placeOf(box);
    const marked = this.places.some(
      (place) => (place[0] ?? row + 1) === row + 1 && (place[1] ?? column + 1) === column + 1,
    );
    box.ariaInvalid = marked ? "true" : null;
  }

  #put(top, left, block) {
    while (this.rows.length < top + block.length) this.rows.push([]);
    block.forEach((cells, down) => cells.forEach((cell, across) => (this.rows[top + down][left + across] = cell)));
    this.#grow();
    const [height, width] = this.#filled();
    const line = (row) =>
      joined(
        Array.from({ length: width }, (_, column) => row[column] ?? ""),
        this.delimiter,
      );
    this.onEdit(this.rows.slice(0, height).map(line).join("\n"));
  }

  #paste(event) {
    const text = event.clipboardData.getData("text/plain");
    if (!this.whole || !/[\t\n]/.test(text)) return;
    event.preventDefault();
    const [row, column] = placeOf(event.target);
    this.#put(row, column, split(text, "\t"));
    this.#turnTo(this.first);
    this.#box(row, column)?.focus();
  }

  #move(event) {
    const { target: box, key } = event;
    const inText =
      (key === "ArrowLeft" && box.selectionStart > 0) || (key === "ArrowRight" && box.selectionEnd < box.value.length);
    if (!MOVES[key] || inText || event.altKey || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    const [row, column] = placeOf(box).map((index, axis) => Math.max(index + MOVES[key][axis], 0));
    const next = this.#box(row, column) ?? this.reveal(row, column);
    next?.focus();
    next?.select();
  }
}
