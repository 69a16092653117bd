// Behaviour that any page gets by marking up its HTML. Every page also works without it.

// <form data-confirm="…"> or <button data-confirm="…"> asks first.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// <form data-upload> with a <progress hidden> shows how far the upload has come. Its view answers
// through `files.web.done` or `files.web.form_page`, so a refusal leaves the chosen files in place.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !("upload" in form.dataset)) return;
  event.preventDefault();
  const bar = form.querySelector("progress");
  const request = new XMLHttpRequest();
  const body = new FormData(form, event.submitter);
  const setBusy = (busy) => {
    bar.hidden = !busy;
    form.querySelectorAll("button").forEach((button) => (button.disabled = busy));
  };
  form.querySelectorAll(".notice.error").forEach((notice) => notice.remove());
  request.upload.onprogress = ({ loaded, total }) => (bar.value = (bar.max * loaded) / total);
  request.onloadend = () => {
    setBusy(false);
    if (request.response?.location) return location.assign(request.response.location);
    // An expired session ends on the sign-in page.
    if (request.status === 200) return location.assign(request.responseURL);
    for (const error of request.response?.errors ?? [document.body.dataset.offline]) {
      bar.before(Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent: error }));
    }
  };
  request.open("POST", form.getAttribute("action") ?? location.href);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  setBusy(true);
  request.send(body);
});

// <div id="…" data-live="milliseconds"> is replaced by its namesake in a fresh copy of the page, for as
// long as that carries `data-live`. If the page has moved on, by a redirect or by losing the element, so do we.
async function keepLive(region, began = Date.now()) {
  const age = Date.now() - began;
  await new Promise((resolve) => setTimeout(resolve, Math.max(+region.dataset.live, Math.min(age / 20, 3000))));
  if (document.hidden) return keepLive(region, began);
  const response = await fetch(location.href, { redirect: "manual" }).catch(() => null);
  if (!response || response.status >= 500) return keepLive(region, began);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(region.id);
  if (!fresh) return location.reload();
  if (fresh.innerHTML !== region.innerHTML) {
    const controls = () => [...region.querySelectorAll("a, button, input")];
    const focused = controls().indexOf(document.activeElement);
    region.replaceChildren(...fresh.childNodes);
    controls()[focused]?.focus({ preventScroll: true });
  }
  if (fresh.dataset.live) keepLive(region, began);
}
document.querySelectorAll("[data-live]").forEach((region) => keepLive(region));
