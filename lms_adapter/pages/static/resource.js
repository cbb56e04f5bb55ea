// Decides labels without leaving the page, waits for tagging, and fetches the similar resources.
import { fragment, send, tell } from "./lessontag.js";

const labels = () => document.querySelector("#labels");
let sending = false;

async function redraw(key) {
  const fresh = await fragment(labels().dataset.source);
  for (const open of document.querySelectorAll("details[id][open]")) fresh.getElementById(open.id)?.toggleAttribute("open", true);
  for (const id of ["labels", "about"]) document.getElementById(id).replaceWith(fresh.getElementById(id));
  // The pressed button is gone. Its row takes the focus, so that a second press decides nothing.
  const row = [...labels().querySelectorAll("[data-key]")].find((each) => each.dataset.key === key && each.checkVisibility());
  const target = (key === "adding" ? row?.querySelector("[role=combobox]") : row) ?? labels();
  if (!target.matches("input")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

async function post(address, body, key) {
  const { note, undo } = await (await send(address, "POST", body)).json();
  await redraw(key);
  tell(note, { action: undo && [labels().dataset.undo, () => post(undo, undefined, key)] });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-judge]")) return;
  event.preventDefault();
  if (sending) return;
  sending = true;
  const key = form.closest("[data-key]")?.dataset.key;
  await post(form.action, new FormData(form, event.submitter), key).finally(() => (sending = false));
});

document.addEventListener("picked", ({ target }) => target.closest("form").requestSubmit());
document.addEventListener("toggle", ({ target }) => {
  if (target.open && target.name === "change") target.querySelector("[role=combobox]")?.focus();
}, true);

async function watch(pause) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  const fresh = await fragment(labels().dataset.source).catch(() => null);
  const isDone = ["tagged", "failed"].includes(fresh?.getElementById("labels").dataset.status);
  if (isDone && !document.activeElement.matches("input")) location.reload();
  else watch(Math.min(pause * 1.5, 5000));
}

if (document.querySelector("#waiting")) watch(400);
if (new URLSearchParams(location.search).has("label")) {
  addEventListener("load", () => document.querySelector("#text .passage mark")?.scrollIntoView({ block: "center" }));
}
const similar = document.querySelector("#similar");
if (similar) fragment(similar.dataset.source).then((found) => similar.replaceChildren(found), (error) => (similar.textContent = error.message));
