// The selection, which lasts from one page of a search to the next, and the refreshing of what is being tagged.
import { fragment } from "./lessontag.js";

const $ = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const KEPT = "lessontag-selection";
const form = $("#selection");

$("#search").addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

if (form) {
  const narrow = matchMedia("(max-width: 50rem)");
  (narrow.onchange = () => ($("#filters").open = !narrow.matches))();
  watch(startSelecting());
}

/** A frame in an LMS may be refused storage. The selection then lasts for one page. */
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

/** Returns the function that shows the selection on the cards. */
function startSelecting() {
  const [search, dialog, everything] = [form.dataset.search, $("#relabel"), $("#all")];
  const before = stored((storage) => JSON.parse(storage.getItem(KEPT)));
  const isDone = before?.isSent && $("#toast p"); // one that was refused is kept, to be tried again
  const chosen = new Map(before?.search === search && !isDone ? before.chosen : []); // by id, whether it can be changed
  const keep = (isSent) => stored((to) => to.setItem(KEPT, JSON.stringify({ search, chosen: [...chosen], isSent })));
  const boxes = () => all(".result [name=id]");
  const choose = (box, on) => (on ? chosen.set(box.value, "changeable" in box.dataset) : chosen.delete(box.value));

  function show() {
    for (const box of boxes()) box.checked = everything.checked || chosen.has(box.value);
    const ticked = boxes().filter((box) => box.checked).length;
    const whole = ticked === boxes().length;
    Object.assign($("#whole-page") ?? {}, { checked: whole, indeterminate: ticked > 0 && !whole });
    const { words, all: allWords } = $("#count").dataset;
    $("#count").textContent = everything.checked ? allWords : words.replace("#", chosen.size);
    $("#actions").hidden = !everything.checked && !chosen.size;
    for (const each of all("[data-changes]")) each.hidden = !everything.checked && ![...chosen.values()].includes(true);
    keep(false);
  }

  form.addEventListener("change", ({ target }) => {
    if (target.id === "whole-page") for (const box of boxes()) choose(box, target.checked);
    else if (target.name === "id") for (const box of boxes()) choose(box, box.checked);
    else if (target !== everything) return;
    if (target !== everything) everything.checked = false;
    show();
  });
  form.addEventListener("click", ({ target }) => {
    if (target.matches("[data-open]")) dialog.showModal();
    if (target.matches("[data-close]")) dialog.close();
    if (target.matches("[data-clear]")) {
      chosen.clear();
      everything.checked = false;
      show();
      $("#whole-page")?.focus();
    }
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.type === "checkbox") event.preventDefault();
  });
  form.addEventListener("formdata", ({ formData }) => {
    formData.delete("id");
    for (const id of chosen.keys()) formData.append("id", id);
  });
  form.addEventListener("submit", (event) => {
    const action = event.submitter.value;
    if (event.defaultPrevented || action.startsWith(".")) return $("#actions .menu[open]")?.removeAttribute("open");
    const unpicked = all(".picker", dialog).find((picker) => all("input", picker).filter((i) => i.value).length === 1);
    if (action === "relabel" && unpicked) {
      const notice = $("[data-unpicked]");
      Object.assign(notice, { textContent: notice.dataset.unpicked, hidden: false });
      unpicked.querySelector("input").focus();
      return event.preventDefault();
    }
    if (form.ariaBusy) return event.preventDefault();
    form.ariaBusy = "true";
    keep(true);
  });
  addEventListener("pageshow", () => ((form.ariaBusy = null), show()));
  show();
  return show;
}

/** Asks for this page again, less and less often, for as long as something on it is waiting. */
async function watch(show) {
  const shown = new Map();
  for (let pause = 1000; $("[data-waiting]"); pause = Math.min(pause * 1.4, 15_000)) {
    await new Promise((resume) => setTimeout(resume, pause));
    const page = document.hidden ? null : await fragment(location.href).catch(() => null);
    for (const fresh of page ? all("[data-live]", page) : []) {
      const [old, html] = [document.getElementById(fresh.id), fresh.innerHTML];
      if (shown.get(fresh.id) !== html && !old.querySelector("#age:focus")) swap(old, fresh), shown.set(fresh.id, html);
    }
    if (page) {
      $(".results").className = page.querySelector(".results").className;
      $("#all").value = page.querySelector("#all").value;
      show();
    }
  }
}

/** Keeps the focus, and what the person has opened. */
function swap(old, fresh) {
  const name = (element) => element.id || element.href || element.parentElement.id;
  const focused = old.contains(document.activeElement) && name(document.activeElement);
  const opened = all("details[open]", old).map(name);
  old.replaceChildren(...fresh.childNodes);
  for (const each of all("details", old)) each.open ||= opened.includes(each.id);
  all("a, input, summary", old).find((each) => name(each) === focused)?.focus({ preventScroll: true });
}
