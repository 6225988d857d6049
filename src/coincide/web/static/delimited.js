// Cells as delimited text, in the quoting that spreadsheets use. Files and whole tables are parsed by the server.

export function joined(cells, delimiter) {
  const quoted = (cell) =>
    /["\r\n]/.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return cells.map(quoted).join(delimiter);
}

// The rows of a block of cells from the clipboard, or of a list typed with commas.
export function split(text, delimiter) {
  const cell = new RegExp(`(?: *"((?:[^"]|"")*)"|([^${delimiter}\\r\\n]*))(${delimiter}|\\r\\n?|\\n|$)`, "gy");
  const rows = [[]];
  for (const [, quoted, bare, end] of text.replace(/[\r\n]+$/, "").matchAll(cell)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (!end) break;
    if (end !== delimiter) rows.push([]);
  }
  return rows;
}
