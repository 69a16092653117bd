// The file manager: selecting, naming, favourites, and uploads by picker or by drag and drop.

const $ = (selector) => document.querySelector(selector);
const fill = (template, values) => template.replace(/{(\w+)}/g, (_, name) => values[name]);
const asJson = { Accept: "application/json" };
const ticks = () => [...document.querySelectorAll("#selection tbody [type=checkbox]")];

// Selecting

function showSelection() {
  if (!$("#selection")) return;
  const count = ticks().filter((tick) => tick.checked).length;
  const status = $("[data-selected]");
  status.textContent = count ? fill(status.dataset.selected, { count }) : "";
  document.querySelectorAll(".toolbar button").forEach((button) => (button.disabled = !count));
  Object.assign($("#all"), { hidden: false, checked: count === ticks().length, indeterminate: count && count < ticks().length });
}

let lastTick;
document.addEventListener("click", ({ target, shiftKey }) => {
  if (!target.matches("#selection [type=checkbox]")) return;
  const all = ticks();
  const [from, to] = [all.indexOf(lastTick), all.indexOf(target)].sort((a, b) => a - b);
  const range = target.id === "all" ? all : shiftKey && from >= 0 ? all.slice(from, to + 1) : [];
  range.forEach((tick) => (tick.checked = target.checked));
  lastTick = target;
  showSelection();
});
addEventListener("pageshow", showSelection);

// Naming: a link with data-name opens the dialog in place of its page.

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-name]");
  if (!link) return;
  event.preventDefault();
  const { name } = link.dataset;
  $("#naming form").action = link.href;
  $("#name-title").textContent = link.title || link.textContent;
  $("#naming .notice").hidden = true;
  $("#name").value = name;
  $("#naming").showModal();
  $("#name").setSelectionRange(0, name.replace(/(?<=.)\.\w{1,8}$/, "").length);
});
$("#naming [type=button]")?.addEventListener("click", () => $("#naming").close());
$("#naming form")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const response = await fetch(form.action, { method: "POST", body: new FormData(form), headers: asJson }).catch(() => null);
  if (response?.ok) return location.reload();
  const answer = await response?.json().catch(() => null);
  Object.assign($("#naming .notice"), { hidden: false, textContent: answer?.errors?.[0] ?? document.body.dataset.offline });
});

// Favourites change in place, so that the selection and the focus stay.

$("#single")?.addEventListener("submit", async (event) => {
  const star = event.submitter;
  if (!star?.matches(".star")) return;
  event.preventDefault();
  const body = new FormData(event.target, star);
  const response = await fetch(star.formAction, { method: "POST", body, headers: asJson }).catch(() => null);
  if (response?.status !== 204) return location.reload();
  const starred = body.get("favourite") === "yes";
  star.setAttribute("aria-pressed", starred);
  star.value = starred ? "no" : "yes";
});

// Uploading. Files go a few at a time, so that a refusal or a broken connection costs only those few.

const upload = $("#upload");
const GROUP_FILES = 25;
const GROUP_BYTES = 8 * 2 ** 20;
const STRAY = /(^|\/)(\.|~\$|__MACOSX\/|(thumbs\.db|desktop\.ini)$)/i;
let run = null; // The uploads under way. More may join them.

function note(text, kind) {
  $("#progress ul").append(Object.assign(document.createElement("li"), { className: kind, textContent: text }));
}

function showProgress(template, sending = 0) {
  $("#progress strong").textContent = fill(template, { done: run.saved, total: run.total });
  Object.assign($("#progress progress"), { max: run.bytes || 1, value: run.sent + sending });
}

// Each of `chosen` is {file, path}.
function enqueue(chosen, url) {
  chosen = chosen.filter(({ path }) => !STRAY.test(path));
  const idle = !run;
  if (idle) {
    run = { waiting: [], total: 0, saved: 0, bytes: 0, sent: 0 };
    $("#progress ul").replaceChildren();
    $("#progress").hidden = $("#progress button").hidden = $("#progress progress").hidden = false;
  }
  for (const { file, path } of chosen) {
    run.total += 1;
    if (!file) note(`${path}: ${upload.dataset.unsent}`, "danger");
    else if (file.size > upload.dataset.largest && !/\.zip$/i.test(path)) note(`${path}: ${upload.dataset.tooLarge}`, "danger");
    else {
      run.waiting.push({ file, path, url });
      run.bytes += file.size;
    }
  }
  if (idle) sendAll();
}

async function sendAll() {
  while (run.waiting.length) {
    const group = [run.waiting.shift()];
    let size = group[0].file.size;
    const fits = (next) => next?.url === group[0].url && group.length < GROUP_FILES && size + next.file.size <= GROUP_BYTES;
    while (fits(run.waiting[0])) {
      size += run.waiting[0].file.size;
      group.push(run.waiting.shift());
    }
    showProgress(upload.dataset.sending);
    const answer = await send(group, size);
    run.sent += size;
    run.saved += answer?.saved ?? 0;
    answer?.notes?.forEach((text) => note(text, "muted"));
    answer?.errors?.forEach((text) => note(text, "danger"));
    if (answer?.saved === undefined) group.forEach(({ path }) => note(`${path}: ${upload.dataset.unsent}`, "danger"));
  }
  showProgress(upload.dataset.sent);
  $("#progress button").hidden = $("#progress progress").hidden = true;
  run = null;
  await refresh();
}

function send(group, size) {
  const body = new FormData();
  body.append("csrfmiddlewaretoken", upload.elements.csrfmiddlewaretoken.value);
  for (const { file, path } of group) {
    body.append("paths", path);
    body.append("files", file);
  }
  return new Promise((resolve) => {
    const request = (run.request = new XMLHttpRequest());
    request.upload.onprogress = ({ loaded, total }) => showProgress(upload.dataset.sending, (size * loaded) / total);
    request.onloadend = () => resolve(request.response);
    request.open("POST", group[0].url);
    request.responseType = "json";
    request.setRequestHeader("Accept", asJson.Accept);
    request.send(body);
  });
}

async function refresh() {
  const response = await fetch(location.href).catch(() => null);
  if (!response) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fresh.getElementById("listing")) return location.reload();
  for (const id of ["listing", "usage"]) document.getElementById(id).replaceWith(fresh.getElementById(id));
  showSelection();
}

// The files in a dropped file or folder. One that cannot be opened has no `file`.
async function filesIn(entry) {
  const path = entry.fullPath.slice(1);
  const ask = (object, method) => new Promise((resolve) => object[method](resolve, () => resolve(null)));
  if (entry.isFile) return [{ file: await ask(entry, "file"), path }];
  const reader = entry.createReader();
  const found = [];
  // A folder's entries come in lots, until an empty one.
  for (let lot; (lot = await ask(reader, "readEntries"))?.length !== 0; ) {
    if (!lot) return [...found, { file: null, path }];
    found.push(...(await Promise.all(lot.map(filesIn))).flat());
  }
  return found;
}

function aimAt(event) {
  $("tr.target")?.classList.remove("target");
  const row = event?.target.closest?.("[data-upload-to]");
  row?.classList.add("target");
  $("#drop").hidden = !event;
  return row?.dataset.uploadTo ?? upload.action;
}

if (upload) {
  upload.querySelector("[hidden]").hidden = false;
  upload.addEventListener("change", ({ target }) => {
    enqueue([...target.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })), upload.action);
    target.value = "";
  });
  $("#progress button").addEventListener("click", () => {
    run.waiting = [];
    run.request.abort();
  });
  addEventListener("beforeunload", (event) => run && event.preventDefault());
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    aimAt(event);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || aimAt(null));
  addEventListener("drop", async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const url = aimAt(event);
    aimAt(null);
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : [{ file, path: file.name }];
    });
    enqueue((await Promise.all(found)).flat(), url);
  });
}
