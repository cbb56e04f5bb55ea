// The next guess shows at once. Answers are sent behind it, in order, and one that fails brings its card back.
import { fragment, send, tell } from "./lessontag.js";

const [queue, finished, last, undoButton, record] = ["queue", "finished", "last", "undo", "record"].map((id) => document.getElementById(id));
const AHEAD = 12;
const KEYS = { Y: "confirm", N: "reject", C: "change", S: "skip" };
const seen = new Set([...queue.querySelectorAll(".guess")].map((card) => card.dataset.key));
const answered = [];
let sent = Promise.resolve();
let unsent = 0;
let fetching = false;

const current = () => queue.querySelector(".guess");

function later(job) {
  unsent++;
  sent = sent.then(job).catch((error) => tell(error.message, { bad: true })).finally(() => --unsent || recount());
}

async function recount() {
  const fresh = await fragment(queue.dataset.record).catch(() => null);
  if (fresh && !unsent) record.replaceChildren(fresh);
}

async function fill() {
  const more = queue.querySelector("[data-more]");
  if (fetching || !more || queue.childElementCount > AHEAD) return;
  fetching = true;
  const fresh = await fragment(more.dataset.more).catch((error) => tell(error.message, { bad: true }));
  fetching = false;
  if (!fresh) return setTimeout(fill, 5000);
  // A resource that has had some answers ranks lower, and comes round again.
  for (const card of fresh.querySelectorAll(".guess")) seen.has(card.dataset.key) ? card.remove() : seen.add(card.dataset.key);
  const wasEmpty = !current();
  more.replaceWith(fresh);
  wasEmpty ? show() : fill();
}

function show(line) {
  if (line !== undefined) last.textContent = line;
  const hasSkipped = answered.some((each) => each.verdict === "skip");
  finished.hidden = Boolean(queue.querySelector(".guess, [data-more]"));
  finished.querySelector("#skipped").hidden = !hasSkipped;
  undoButton.hidden = !answered.length;
  (current() ?? finished).focus({ preventScroll: true });
  reveal();
  fill();
}

function reveal() {
  const [box, mark] = [".shown", ".shown mark"].map((selector) => current()?.querySelector(selector));
  const below = mark && mark.getBoundingClientRect().bottom - box.getBoundingClientRect().bottom;
  if (below > 0) box.scrollTop += below + box.clientHeight / 2;
}

function offerOthers(card, isOpen) {
  const others = card.querySelector(".changing");
  others.hidden = !isOpen;
  card.querySelector("[value=change]").ariaExpanded = String(isOpen);
  (isOpen ? others.querySelector("button, [role=combobox]") : card).focus();
}

function answer(card, verdict, form, submitter) {
  const step = { card, verdict };
  offerOthers(card, false);
  answered.push(step);
  if (form) {
    const body = new FormData(form, submitter);
    later(async () => {
      try {
        const reply = await (await send(form.action, "POST", body)).json();
        step.undo = reply.undo;
        if (reply.is_late) {
          last.textContent = "";
          tell(reply.note);
        }
      } catch (error) {
        if (answered.includes(step)) putBack(step, "", true);
        throw error;
      }
    });
  }
  card.remove();
  show(queue.dataset[`${verdict}Text`].replace("{name}", () => card.dataset.name));
}

/** A card that failed goes second, so that a key already on its way does not answer it. */
function putBack(step, line, isSecond = false) {
  answered.splice(answered.indexOf(step), 1);
  if (!isSecond && current()) offerOthers(current(), false);
  isSecond && current() ? current().after(step.card) : queue.prepend(step.card);
  show(line);
}

function undo() {
  const step = answered.at(-1);
  if (!step) return;
  putBack(step, queue.dataset.undoneText);
  later(async () => {
    try {
      if (step.undo) await send(step.undo, "POST");
    } catch (error) {
      last.textContent = "";
      throw error;
    }
  });
}

queue.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (form.querySelector(".picker") && !form.elements.to.value) return;
  answer(form.closest(".guess"), submitter?.name === "verdict" ? submitter.value : "change", form, submitter);
});
queue.addEventListener("picked", ({ target }) => target.closest("form").requestSubmit());
queue.addEventListener("click", ({ target }) => {
  const button = target.closest("[type=button]");
  if (button?.value === "skip") answer(current(), "skip");
  if (button?.value === "change") offerOthers(current(), button.ariaExpanded !== "true");
});
undoButton.addEventListener("click", undo);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && current()) return offerOthers(current(), false);
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  // On a Russian layout, the key that is in the letter's place.
  const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  if (key !== "U" && !(key in KEYS)) return;
  event.preventDefault();
  key === "U" ? undo() : current()?.querySelector(`.answers [value=${KEYS[key]}]`).click();
});
addEventListener("beforeunload", (event) => unsent && event.preventDefault());
reveal();
fill();
