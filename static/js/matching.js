// <form data-mark> is sent without leaving the page, whose results would be lost.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!("mark" in form.dataset)) return;
  event.preventDefault();
  const pressed = event.submitter;
  const request = { method: "POST", body: new FormData(form, pressed), headers: { Accept: "application/json" } };
  // An expired session answers with a redirect, which must not pass for success.
  const response = await fetch(form.action, { ...request, redirect: "error" }).catch(() => null);
  const output = form.querySelector("output");
  output.value = response?.ok ? output.dataset.saved : output.dataset.failed;
  if (response?.ok) form.querySelectorAll("button").forEach((button) => (button.ariaPressed = button === pressed));
});
