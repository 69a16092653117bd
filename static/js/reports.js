// The viewer: choosing a match, stepping through them, and filtering. The server draws the text and each pane.
(() => {
  const viewer = document.getElementById("viewer");
  const text = document.getElementById("document");
  const pane = document.getElementById("pane");
  const filters = document.getElementById("filters");
  const query = new URLSearchParams(location.search);
  const panes = new Map();

  // Id -> the pieces of one match in the text and in the strip, in document order.
  const matches = new Map();
  for (const mark of text.querySelectorAll("mark")) {
    const { id, length } = mark.dataset;
    if (!matches.has(id)) matches.set(id, { id, order: matches.size, kind: mark.className, length: +length, marks: [], cells: [] });
    matches.get(id).marks.push(mark);
  }
  for (const cell of viewer.querySelectorAll(".strip i")) matches.get(cell.dataset.id)?.cells.push(cell);
  let shown = [...matches.values()];
  let current = null;
  let wanted = null;

  // Another source of a passage has no marks of its own, and borrows those of the match that it belongs to.
  const numberOf = (id) => id.split("-")[0];
  const matchFor = (id) => matches.get(id) ?? [...matches.values()].find((match) => numberOf(match.id) === numberOf(id));

  function remember(name, value) {
    value ? query.set(name, value) : query.delete(name);
    history.replaceState(null, "", `?${query}`);
  }

  function paneOf(id) {
    if (!panes.has(id)) {
      const html = fetch(viewer.dataset.url.replace(/0\/$/, `${id}/`), { redirect: "error" }).then((response) => {
        if (!response.ok) throw new Error(response.statusText);
        return response.text();
      });
      html.catch(() => panes.delete(id));
      panes.set(id, html);
    }
    return panes.get(id);
  }

  function centre(box, element) {
    const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
    box.scrollTop += inner.top - outer.top - Math.max(24, Math.min(box.clientHeight / 4, (box.clientHeight - inner.height) / 2));
  }

  // Blocks that were never in view have only a guessed height, so the first jump is corrected once they are laid out.
  function reveal(element) {
    centre(text, element);
    requestAnimationFrame(() => requestAnimationFrame(() => centre(text, element)));
  }

  function highlight(match) {
    for (const piece of current ? [...current.marks, ...current.cells] : []) piece.classList.remove("current");
    for (const mark of current?.marks ?? []) mark.replaceChildren(mark.textContent);
    current = match;
    for (const piece of current ? [...current.marks, ...current.cells] : []) piece.classList.add("current");
    count();
  }

  function count() {
    const position = document.getElementById("position");
    if (position) position.value = `${shown.indexOf(current) + 1 || "–"} / ${shown.length}`;
  }

  // Offsets count code points, as `Array.from` does.
  function markDifferences(mark, spans) {
    const characters = Array.from(mark.textContent);
    const parts = [];
    let at = 0;
    for (const span of spans) {
      const [start, end] = span.map((offset) => Math.min(Math.max(offset - mark.dataset.at, 0), characters.length));
      if (start === end) continue;
      const words = Object.assign(document.createElement("b"), { className: "differs" });
      words.textContent = characters.slice(start, end).join("");
      parts.push(characters.slice(at, start).join(""), words);
      at = end;
    }
    mark.replaceChildren(...parts, characters.slice(at).join(""));
  }

  function settle() {
    const { differing, origin } = pane.querySelector(".match").dataset;
    const spans = JSON.parse(differing);
    for (const mark of current?.marks ?? []) markDifferences(mark, spans);
    for (const link of viewer.querySelectorAll(".sources [data-origin]")) link.classList.toggle("current", link.dataset.origin === origin);
    const excerpt = pane.querySelector(".excerpt");
    if (excerpt) centre(pane.querySelector(".source"), excerpt);
  }

  function openPane() {
    pane.classList.add("open");
    // On a phone the pane covers the lower half of the screen, so the text moves to the upper.
    if (getComputedStyle(pane).position === "fixed") text.scrollIntoView();
  }

  async function choose(id, { scroll = true } = {}) {
    wanted = id;
    highlight(matchFor(id));
    remember("match", id);
    openPane();
    if (current && (scroll || getComputedStyle(pane).position === "fixed")) reveal(current.marks[0]);
    const hadFocus = pane.contains(document.activeElement);
    const html = await paneOf(id).catch(() => null);
    if (wanted !== id) return;
    if (html === null) {
      const notice = { className: "notice error", textContent: document.body.dataset.offline };
      return pane.replaceChildren(Object.assign(document.createElement("p"), notice));
    }
    pane.innerHTML = html;
    settle();
    if (hadFocus) pane.querySelector(".source").focus({ preventScroll: true });
    const next = shown[shown.indexOf(current) + 1];
    if (next) paneOf(next.id);
  }

  function step(by) {
    const onward = current ? shown.filter((match) => (match.order - current.order) * by > 0) : [];
    const next = (onward.length ? onward : shown).at(by > 0 ? 0 : -1);
    if (next) choose(next.id);
  }

  function filter() {
    const hidden = [...filters.querySelectorAll("[name=kind]:not(:checked)")].map((box) => box.value);
    const least = +filters.elements.least?.value || 0;
    shown = [];
    for (const match of matches.values()) {
      const off = hidden.includes(match.kind) || match.length < least;
      for (const piece of [...match.marks, ...match.cells]) piece.classList.toggle("off", off);
      if (!off) shown.push(match);
    }
    count();
    return { hidden, least };
  }

  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.addEventListener("input", () => {
    const { hidden, least } = filter();
    remember("hide", hidden.join());
    remember("least", least);
  });

  viewer.addEventListener("click", ({ target }) => {
    const stepper = target.closest("[data-step]");
    const piece = target.closest("mark[data-id]:not(.off), i[data-id]:not(.off), button[data-id]");
    if (stepper) step(+stepper.dataset.step);
    else if (target.closest("[data-close]")) pane.classList.remove("open");
    else if (piece?.dataset.id) choose(piece.dataset.id, { scroll: !text.contains(piece) });
  });

  // Links to a chapter or a flag move the text within its own box.
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#chapter-"], a[href^="#flag-"]');
    if (!link) return;
    event.preventDefault();
    viewer.scrollIntoView({ block: "nearest" });
    reveal(document.querySelector(link.hash));
    text.focus({ preventScroll: true });
  });

  // Choosing a source and deciding both load the page again, which then looks as it was left.
  function keeping(address, names) {
    const url = new URL(address, location.href);
    for (const name of names) if (query.has(name)) url.searchParams.set(name, query.get(name));
    return url.href;
  }
  viewer.addEventListener("click", ({ target }) => {
    const link = target.closest("a[data-keep]");
    if (link) link.href = keeping(link.href, ["hide", "least"]);
  });
  viewer.addEventListener("submit", ({ target }) => {
    if ("keep" in target.dataset) target.action = keeping(target.getAttribute("action"), ["hide", "least", "origin"]);
  });
  viewer.addEventListener("change", ({ target }) => {
    if (target.name === "ground") target.form.elements.reason.required = target.value === "other";
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    if (event.target.matches("input:not([type=checkbox]), select, textarea")) return;
    if (event.key === "Escape") return pane.classList.remove("open");
    const by = { ArrowRight: 1, j: 1, ArrowLeft: -1, k: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    viewer.scrollIntoView({ block: "nearest" });
    step(by);
  });

  for (const box of filters.querySelectorAll("[name=kind]")) box.checked = !query.get("hide")?.split(",").includes(box.value);
  if (filters.elements.least) filters.elements.least.value = query.get("least") ?? "";
  filter();
  const first = pane.querySelector(".match")?.dataset.id;
  if (first) {
    highlight(matchFor(first));
    if (pane.classList.contains("open")) openPane();
    settle();
    if (current) reveal(current.marks[0]);
  }
  const chosen = viewer.querySelector(".sources .chosen");
  if (chosen) centre(viewer.querySelector(".sources"), chosen);
})();
