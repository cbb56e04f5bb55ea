// What every page has: requests, the toast, and the point picker.
const toast = document.querySelector("#toast");
let toastTimer;

/** Shows a line at the foot of the page. `action` is [its button's text, a function]. */
export function tell(text, { bad = false, action } = {}) {
  const line = Object.assign(document.createElement("p"), { textContent: text, className: bad ? "bad" : "" });
  if (action) {
    const button = line.appendChild(Object.assign(document.createElement("button"), { textContent: action[0] }));
    button.addEventListener("click", () => (line.remove(), action[1]()));
  }
  toast.replaceChildren(line);
  fade();
}

function fade() {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.matches(":hover, :focus-within") ? fade() : toast.replaceChildren()), 9000);
}

export const headers = { "X-CSRF-Token": document.body.dataset.token };

/** Resolves to the reply, or throws an error that a person can read. A plain object is sent as JSON. */
export async function send(address, method = "GET", body = undefined) {
  const isJson = body?.constructor === Object;
  const options = {
    method,
    body: isJson ? JSON.stringify(body) : body,
    headers: isJson ? { ...headers, "Content-Type": "application/json" } : headers,
  };
  const reply = await fetch(address, options).catch(() => Response.error());
  if (!reply.ok) throw refusal(reply.status, await reply.text());
  return reply;
}

export function refusal(status, text) {
  if (status === 401) location.reload(); // shows the way back in
  try {
    return new Error(JSON.parse(text).detail);
  } catch {
    return new Error(document.body.dataset.offline);
  }
}

/** The HTML that an address answers with. */
export async function fragment(address, method, body) {
  const template = document.createElement("template");
  template.innerHTML = await (await send(address, method, body)).text();
  return template.content;
}

addEventListener("unhandledrejection", ({ reason }) => tell(reason.message, { bad: true }));
addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
}, true);
addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});
document.querySelector(".bar [aria-current=page]")?.scrollIntoView({ inline: "center", block: "nearest" });
fade();

// The point picker. Its events are taken at the document, so that it works in HTML that arrives later.
const parts = (picker) => ["[role=combobox]", "[type=hidden]", "[role=listbox]"].map((s) => picker.querySelector(s));

function offer(picker, options) {
  const [box, , list] = parts(picker);
  list.replaceChildren(...options);
  list.hidden = !options.length;
  box.ariaExpanded = String(!list.hidden);
  highlight(picker, options.find((option) => option.point));
}

function highlight(picker, option) {
  const [box, , list] = parts(picker);
  for (const each of list.children) each.ariaSelected = String(each === option);
  box.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}

function pick(picker, point) {
  const [box, field] = parts(picker);
  [box.value, field.value] = [point.name, point.reference];
  offer(picker, []);
  picker.dispatchEvent(new CustomEvent("picked", { detail: point, bubbles: true }));
}

document.addEventListener("input", async ({ target }) => {
  const picker = target.closest(".picker");
  if (!picker) return;
  const [box, field, list] = parts(picker);
  const [typed, address] = [box.value, new URL(picker.dataset.source, location)];
  field.value = "";
  address.searchParams.set("q", typed);
  const points = typed.trim() ? await (await send(address)).json() : [];
  if (box.value !== typed) return;
  const option = (text, more) => Object.assign(document.createElement("li"), { role: "option", textContent: text }, more);
  const options = points.map((point, place) => {
    const made = option(point.name, { id: `${list.id}-${place}`, point });
    made.append(Object.assign(document.createElement("small"), { textContent: point.path }));
    return made;
  });
  offer(picker, options.length || !typed.trim() ? options : [option(picker.dataset.none, { ariaDisabled: "true" })]);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
  const picker = event.target.closest?.(".picker");
  const chosen = picker?.querySelector("[aria-selected=true]");
  if (picker && event.key === "Escape") offer(picker, []);
  if (!chosen || event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter") pick(picker, chosen.point);
  else highlight(picker, (event.key === "ArrowDown" ? chosen.nextSibling : chosen.previousSibling) ?? chosen);
});

document.addEventListener("mousedown", (event) => {
  const option = event.target.closest(".picker [role=option]");
  if (event.target.closest(".picker [role=listbox]")) event.preventDefault(); // the box keeps the focus
  if (option?.point) pick(option.closest(".picker"), option.point);
});

document.addEventListener("focusout", ({ target }) => {
  if (target.matches(".picker [role=combobox]")) offer(target.closest(".picker"), []);
});
