// Keeps figures fresh, filters long lists, and copies a secret.
import { fragment, tell } from "./lessontag.js";

async function refresh() {
  const regions = [...document.querySelectorAll("[data-live]")];
  if (!regions.length) return;
  await new Promise((resolve) => setTimeout(resolve, regions[0].dataset.live * 1000));
  try {
    const fresh = document.hidden ? null : await fragment(regions[0].dataset.source);
    for (const region of regions) {
      const found = fresh?.getElementById(region.id);
      if (!found || found.isEqualNode(region)) continue;
      const focused = [...region.querySelectorAll("a, button")].indexOf(document.activeElement);
      region.replaceWith(found);
      found.querySelectorAll("a, button")[focused]?.focus({ preventScroll: true });
    }
  } finally {
    refresh();
  }
}
refresh();

for (const box of document.querySelectorAll("[data-sieve]")) {
  box.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  box.addEventListener("input", () => {
    const words = box.value.trim().toLowerCase();
    for (const row of document.querySelectorAll(box.dataset.sieve)) row.hidden = !row.textContent.toLowerCase().includes(words);
  });
}

const secret = document.querySelector("#secret");
if (secret) {
  history.replaceState(null, "", secret.dataset.list); // so that a reload does not make another
  secret.select();
  addEventListener("pagehide", () => secret.remove());
  document.querySelector("#copy").addEventListener("click", ({ target }) => {
    secret.select();
    // The newer clipboard API is missing over plain HTTP and in a frame.
    if (document.execCommand("copy")) tell(target.dataset.done);
  });
}
