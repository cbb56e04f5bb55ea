// The identify page. The text goes only in a request's body, and stays only in this tab.
import { fragment } from "./lessontag.js";

const [form, waiting, mistake, result] = ["#identify", "#waiting", "#mistake", "#result"].map((s) => document.querySelector(s));

/** Links open in a new tab, since going back could not bring a result that is kept nowhere. */
function show(place, nodes) {
  place.replaceChildren(...nodes);
  for (const link of place.querySelectorAll("a")) link.target = "_blank";
}

/** A question's text, after what it shares with others. That is shown only above the first of them. */
function wording(card) {
  let first = card;
  while ("shares" in first.dataset && !first.querySelector(".stem")) first = first.previousElementSibling;
  return [first.querySelector(".stem"), card.querySelector(".own")].filter(Boolean).map((part) => part.textContent).join("\n\n");
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!waiting.hidden) return;
  [waiting.hidden, mistake.hidden] = [false, true];
  result.replaceChildren();
  try {
    const page = await fragment(form.action, "POST", new FormData(form));
    show(result, page.querySelector("#result").children);
    result.querySelector("h2").focus();
  } catch (error) {
    Object.assign(mistake, { textContent: error.message, hidden: false });
  } finally {
    waiting.hidden = true;
  }
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

result.addEventListener("toggle", async ({ target }) => {
  const place = target.lastElementChild;
  if (!target.open || place.hasChildNodes()) return;
  const body = new FormData();
  body.set("text", wording(target.closest("li")));
  for (const point of JSON.parse(target.dataset.points)) body.append("point", point);
  show(place, (await fragment(target.closest("[data-similar]").dataset.similar, "POST", body)).children);
}, true);
