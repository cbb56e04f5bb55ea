// Browsing and editing a curriculum, and waiting for a training.
import { fragment, tell } from "./lessontag.js";

const filter = document.querySelector("#filter");
const swap = (content, id) => document.getElementById(id).replaceWith(content.getElementById(id));

async function unfold(button) {
  const item = button.parentElement;
  const isOpen = button.ariaExpanded !== "true";
  if (!item.querySelector(":scope > ul")) {
    const rows = await fragment(button.dataset.branch);
    if (!item.querySelector(":scope > ul")) item.appendChild(document.createElement("ul")).append(rows);
  }
  item.querySelector(":scope > ul").hidden = !isOpen;
  button.ariaExpanded = String(isOpen);
}

async function showMore(button) {
  const rows = await fragment(button.dataset.more);
  const first = rows.querySelector("a, button");
  button.parentElement.replaceWith(rows);
  first?.focus();
}

async function edit(button) {
  const row = button.closest(".point-row");
  const form = (await fragment(button.dataset.edit)).querySelector("form");
  if (row.hidden) return;
  row.after(form);
  row.hidden = true;
  form.elements.name.focus();
  const close = (shown) => {
    row.replaceWith(shown);
    shown.hidden = false;
    form.remove();
    shown.querySelector("[data-edit]").focus();
  };
  form.addEventListener("reset", () => close(row));
  form.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && close(row));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const saved = await fragment(form.action, "POST", new URLSearchParams(new FormData(form)));
      swap(saved, "standing");
      row.parentElement.querySelector(":scope > .fold")?.setAttribute("aria-label", form.elements.name.value);
      close(saved.querySelector(".point-row"));
      const retag = document.querySelector("#standing .offer button"); // which may be far up the page
      tell(form.dataset.saved, { action: [retag.textContent, () => document.querySelector("#standing .offer").submit()] });
    } catch (error) {
      Object.assign(form.querySelector(".error"), { hidden: false, textContent: error.message });
    }
  });
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-more]")) return showMore(target);
  if (target.matches("[data-edit]")) return edit(target);
  if (target.matches(".fold")) return unfold(target);
  const fold = target.matches(".heading-name") && target.closest("li").querySelector(":scope > .fold");
  if (fold) return unfold(fold);
});

// A switch reloads the page, and should not lose its place in a long list.
addEventListener("submit", ({ submitter }) => submitter?.role === "switch" && sessionStorage.setItem("switched", submitter.ariaLabel));
[...document.querySelectorAll("[role=switch]")].find((each) => each.ariaLabel === sessionStorage.getItem("switched"))?.focus();
sessionStorage.removeItem("switched");

let typing;
filter?.addEventListener("input", () => {
  clearTimeout(typing);
  const mine = (typing = setTimeout(async () => {
    if (!filter.checkValidity()) return;
    const address = new URL(location.pathname, location);
    address.search = new URLSearchParams([...new FormData(filter)].filter(([, value]) => value));
    const page = await fragment(address);
    if (mine !== typing) return;
    swap(page, "points");
    document.querySelector("#found").textContent = page.getElementById("found").textContent;
    history.replaceState(null, "", address);
  }, 150));
});

async function watchTraining() {
  const page = await fragment(location.href).catch(() => null);
  if (page && !page.querySelector("[data-waiting]")) swap(page, "training");
  else setTimeout(watchTraining, 1000);
}

if (document.querySelector("[data-waiting]")) setTimeout(watchTraining, 500);
document.querySelector(".shown")?.scrollIntoView({ block: "center" });
