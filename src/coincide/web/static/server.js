// Requests to the server, and files to and from the user's computer.

import { element } from "./controls.js";

const UNREACHABLE =
  "Coincide is no longer running. Start it again, then try once more. What you entered is still here.";

// A problem of the page's own, in the form in which the server sends its refusals.
export function problemOf(message) {
  const box = element("div", { className: "problem" }, element("p", {}, message));
  return { html: box.outerHTML, places: [] };
}

// Gives the reply's JSON, or `file` for a download. A failure of any kind is a reply with a `problem`.
export async function ask(action, submission) {
  try {
    const response = await fetch(`/do/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(submission),
    });
    const isJson = response.headers.get("Content-Type") === "application/json";
    if (isJson) return await response.json();
    return response.ok ? { file: await response.blob() } : { problem: problemOf(await response.text()) };
  } catch {
    return { problem: problemOf(UNREACHABLE) };
  }
}

// A button does one thing at a time. It is not disabled meanwhile, as that would drop the keyboard's focus.
export async function whileBusy(button, act) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  try {
    await act();
  } finally {
    button.ariaDisabled = null;
  }
}

export function download(file, name) {
  const link = element("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const pathOf = (file) => file.webkitRelativePath || file.name;

// A file as a submission carries it.
export function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    const name = pathOf(file);
    reader.onload = () => resolve({ name, content: reader.result.split(";base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be opened. For a folder, use Choose Folder.`));
    reader.readAsDataURL(file);
  });
}

// A file dropped anywhere on the page goes to `take`, so that the browser does not open it in the page's place.
export function onDrop(take) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take([...event.dataTransfer.files]);
    });
  }
}
