// Sends files a few at a time, and keeps each one's card fresh until it is tagged.
import { fragment, headers, refusal, send } from "./lessontag.js";

const form = document.querySelector("#upload");
const list = document.querySelector("#uploads");
const summary = document.querySelector("#summary");
const [AT_ONCE, WATCHED, KEPT] = [3, 100, "lessontag-uploads"];
const waiting = [];
let [sending, timer] = [0, undefined];

function add(files) {
  const { course, curriculum } = form.elements;
  const cards = files.map((file) => {
    const card = document.querySelector("#sending").content.firstElementChild.cloneNode(true);
    card.querySelector("h2").textContent = file.name;
    card.upload = { file, course: course.value, curriculum: curriculum?.value ?? "" };
    return card;
  });
  list.prepend(...cards);
  cards.forEach(queue);
}

function queue(card) {
  show(card, null);
  waiting.push(card);
  next();
}

function show(card, part) {
  for (const each of card.querySelectorAll("[data-part]")) each.hidden = each.dataset.part !== part;
  card.querySelector("progress").hidden = Boolean(part);
}

async function next() {
  count();
  if (sending >= AT_ONCE || !waiting.length) return;
  const card = waiting.shift();
  sending++;
  try {
    await upload(card);
  } catch (error) {
    card.querySelector(".error").textContent = error.message;
    show(card, "refusal");
  }
  sending--;
  next();
}

async function upload(card) {
  const { file, course } = card.upload;
  if (file.size > form.dataset.limit * 2 ** 20) throw new Error(form.dataset.tooLarge);
  if (!card.upload.external_id) {
    const asked = new URLSearchParams({ name: file.name, course });
    card.earlier = (await (await send(`${form.dataset.earlier}?${asked}`)).json()).external_id;
    // With an id, sending it again after a lost reply makes no second copy.
    card.upload.external_id = `page:${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`;
    if (card.earlier) return show(card, "choice");
  }
  const id = await post(card);
  list.querySelector(`[data-id="${id}"]`)?.remove();
  Object.assign(card.dataset, { id, waiting: "" });
  remember();
  watch(100);
}

function post(card) {
  const [body, request] = [new FormData(), new XMLHttpRequest()]; // fetch tells nothing of progress
  for (const pair of Object.entries(card.upload)) body.set(...pair);
  return new Promise((resolve, reject) => {
    request.upload.onprogress = ({ loaded, total }) => (card.querySelector("progress").value = loaded / total);
    request.onloadend = () =>
      request.status === 202 ? resolve(JSON.parse(request.response).id) : reject(refusal(request.status, request.response));
    request.open("POST", form.action);
    for (const pair of Object.entries(headers)) request.setRequestHeader(...pair);
    request.send(body);
  });
}

function watch(delay) {
  if (timer === undefined && list.querySelector("[data-waiting]")) timer = setTimeout(() => refresh(delay), delay);
}

async function refresh(delay) {
  const cards = [...list.querySelectorAll("[data-waiting]")].slice(0, WATCHED);
  let changed = false;
  try {
    const fresh = await fragment(`${form.dataset.cards}?${new URLSearchParams(cards.map((c) => ["id", c.dataset.id]))}`);
    for (const card of cards) {
      const found = fresh.querySelector(`[data-id="${card.dataset.id}"]`);
      if (found?.isEqualNode(card)) continue;
      changed = true;
      found ? card.replaceWith(found) : card.remove();
    }
  } finally {
    timer = undefined;
    count();
    watch(changed ? 250 : Math.min(delay * 1.4, 3000));
  }
}

function count() {
  const total = list.children.length;
  const done = list.querySelectorAll("[data-id]:not([data-waiting])").length;
  summary.textContent = total > 1 ? summary.dataset.text.replace("{done}", done).replace("{total}", total) : "";
}

// The list outlasts a visit to another page. A frame may be refused storage.
function kept() {
  try {
    return sessionStorage;
  } catch {
    return { getItem: () => null, setItem() {} };
  }
}

function remember() {
  const ids = [...list.querySelectorAll("[data-id]")].map((card) => card.dataset.id);
  history.replaceState({ [KEPT]: ids }, "");
  kept().setItem(KEPT, JSON.stringify(ids));
}

async function filesOf(entry) {
  if (/^(\.|~\$|thumbs\.db$|desktop\.ini$)/i.test(entry.name)) return [];
  if (entry.isFile) return [await new Promise((...settle) => entry.file(...settle))];
  const [reader, files] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    files.push(...(await Promise.all(some.map(filesOf))).flat());
  }
  return files;
}

list.addEventListener("click", async ({ target }) => {
  const card = target.closest(".card");
  if (target.dataset.action === "replace") card.upload.external_id = card.earlier;
  if (target.dataset.action) queue(card);
  if (target.dataset.retry) {
    await send(target.dataset.retry, "POST");
    card.dataset.waiting = "";
    watch(100);
  }
});
form.elements.file.addEventListener("change", ({ target }) => {
  add([...target.files]);
  target.value = "";
});
document.addEventListener("dragover", (event) => (event.preventDefault(), form.classList.add("over")));
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  form.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => (item.webkitGetAsEntry() ? filesOf(item.webkitGetAsEntry()) : [item.getAsFile()]));
  add((await Promise.all(found)).flat());
});
addEventListener("beforeunload", (event) => sending && event.preventDefault());

for (const id of history.state?.[KEPT] ?? JSON.parse(kept().getItem(KEPT)) ?? []) {
  Object.assign(list.appendChild(document.createElement("li")).dataset, { id, waiting: "" });
}
watch(0);
