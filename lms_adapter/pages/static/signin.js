// A frame on another site cannot see the session's cookie. A window of our own can, and sends it a one-time pass.
import { send } from "./lessontag.js";

if (document.querySelector("#pass")) {
  if (window.opener) {
    const { link } = await (await send(location.pathname, "POST")).json();
    opener.postMessage(link, location.origin);
  }
} else if (window !== top) {
  let asked;
  document.querySelector("#framed").hidden = false;
  document.querySelector("#way-in")?.remove();
  document.querySelector("[data-pass]")?.addEventListener("click", ({ target }) => {
    asked = open(target.dataset.pass, "_blank", "popup,width=560,height=560");
  });
  addEventListener("message", ({ origin, source, data }) => {
    if (origin !== location.origin || source !== asked) return;
    asked.close();
    location.replace(data);
  });
}
