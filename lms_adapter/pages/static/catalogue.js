// Uploads dropped files, and keeps the list fresh while any resource on it is being tagged.
const form = document.querySelector("#upload");
const notes = document.querySelector("#uploads");
const search = document.querySelector("form.search");
let timer;

function watch(delay) {
  clearTimeout(timer);
  if (document.querySelector('[data-status="queued"], [data-status="working"]')) {
    timer = setTimeout(() => refresh(Math.min(delay * 1.3, 5000)), delay);
  }
}

async function refresh(delay) {
  try {
    const reply = await fetch(location.href, { headers: { Accept: "text/html" } });
    if (reply.status === 401) return location.reload();
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("#results");
    const shown = document.querySelector("#results");
    if (fresh && !fresh.isEqualNode(shown)) shown.replaceWith(fresh);
  } finally {
    watch(delay);
  }
}

// Resolves to the reason that the file was refused, or to nothing.
async function send(file) {
  const limit = Number(form.dataset.limit);
  if (file.size > limit * 2 ** 20) return `The file is too large: the limit is ${limit} MB.`;
  const body = new FormData();
  body.set("file", file);
  body.set("course", form.elements.course?.value ?? "");
  try {
    const reply = await fetch(form.action, { method: "POST", body, headers: { "X-CSRF-Token": form.dataset.token } });
    if (reply.ok) return;
    const problem = await reply.json().catch(() => ({}));
    return problem.detail ?? `The server refused it (${reply.status} ${reply.statusText}).`;
  } catch {
    return "It could not be sent. Check the connection, and that it is a file and not a folder.";
  }
}

async function upload(files) {
  notes.replaceChildren();
  // A search would hide the new files.
  history.replaceState(null, "", search.action);
  search.querySelectorAll("input").forEach((input) => (input.value = ""));
  for (const file of files) {
    const note = notes.appendChild(document.createElement("li"));
    note.textContent = `Sending ${file.name}…`;
    const refusal = await send(file);
    if (refusal) {
      note.className = "error";
      note.textContent = `${file.name}: ${refusal}`;
    } else {
      note.remove();
      await refresh(200);
    }
  }
}

form.elements.file.addEventListener("change", ({ target }) => {
  upload([...target.files]);
  target.value = "";
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("over");
  if (event.dataTransfer.files.length) upload([...event.dataTransfer.files]);
});
watch(200);
