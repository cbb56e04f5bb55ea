// A file's preview and its confirmation. The server keeps no copy, so the file goes with every request.
import { send } from "./lessontag.js";

const form = document.querySelector("#previewing");
const [preview, busy, refusal, chosen] = ["preview", "busy", "refusal", "chosen"].map((id) => document.getElementById(id));
let file;
let latest = 0;
let guessedName = "";

function refuse(message) {
  Object.assign(refusal, { hidden: !message, textContent: message });
  if (message) refusal.scrollIntoView({ block: "nearest" });
}

async function choose(picked) {
  if (!picked || form.inert) return;
  [file, latest, busy.hidden] = [undefined, latest + 1, true];
  preview.replaceChildren();
  chosen.textContent = picked.name;
  form.classList.add("has-file");
  if (picked.size > form.dataset.limit * 2 ** 20) return refuse(form.dataset.tooLarge);
  // A copy, so that what is confirmed is what was previewed even if the file is saved again meanwhile.
  file = new File([await picked.arrayBuffer()], picked.name);
  const name = form.elements.name;
  if (name && name.value === guessedName) {
    name.value = guessedName = picked.name.replace(/\.\w+$/, "").replace(/[^\p{L}\p{N}_.-]+/gu, " ").replace(/^[ .-]+/, "").slice(0, 100).trim();
  }
  await ask();
}

/** With the confirming button, it stores; the server answers with a new preview if the last no longer holds. */
async function ask(button) {
  if (!file) return;
  const [mine, body] = [++latest, new FormData(form, button)];
  body.set("file", file);
  refuse("");
  [busy.hidden, form.inert] = [false, Boolean(button)];
  preview.querySelector("[name=previewed]")?.setAttribute("disabled", "");
  try {
    const reply = await send(form.action, "POST", body);
    const html = await reply.text();
    if (mine !== latest) return;
    if (reply.status === 201) return location.assign(reply.headers.get("Location"));
    const focused = preview.contains(document.activeElement) && document.activeElement.id;
    preview.innerHTML = html;
    if (focused) document.getElementById(focused)?.focus();
    if (button) preview.scrollIntoView();
  } catch (error) {
    if (mine !== latest) return;
    if (button) button.disabled = false;
    else if (!preview.querySelector(".columns")) preview.replaceChildren();
    refuse(error.message);
  }
  [busy.hidden, form.inert] = [true, false];
}

form.addEventListener("change", async ({ target }) => {
  if (target.type === "file") {
    const [picked] = target.files;
    target.value = ""; // or the same file, put right, could not be chosen again
    return choose(picked);
  }
  if (!("last" in target.dataset)) await ask();
});
form.addEventListener("keydown", (event) => {
  // Enter in a field would press the button that stores.
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input:not([type=file]), select")) return;
  event.preventDefault();
  event.target.dispatchEvent(new Event("change", { bubbles: true }));
});
form.addEventListener("submit", (event) => (event.preventDefault(), ask(event.submitter)));
addEventListener("dragover", (event) => (event.preventDefault(), form.classList.add("over")));
addEventListener("dragleave", () => form.classList.remove("over"));
addEventListener("drop", (event) => (event.preventDefault(), form.classList.remove("over"), choose(event.dataTransfer.files[0])));
