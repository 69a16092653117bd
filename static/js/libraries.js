// One box ticks a whole page of sources.
document.querySelector("[data-tick-all]")?.addEventListener("change", ({ target }) => {
  for (const box of document.getElementsByName(target.dataset.tickAll)) box.checked = target.checked;
});

// Only a new library needs a name.
for (const { elements } of document.querySelectorAll("[data-choose-library]")) {
  const update = () => (elements.name.closest(".field").hidden = elements.library.value !== "");
  elements.library.addEventListener("change", update);
  update();
}
