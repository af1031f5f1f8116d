// The address holds the view, by name, so that a link outlives the page: #target=amdgpu&function=f.
//
//   data-targets  the element shows only while one of those targets, by number, is chosen
//   data-name     it shows only while its name passes the filter
//   data-tags     it shows only while the address has no "only", or one of those
//   data-place    the address leads to it, if it has those same values
//   data-view     a link: what it puts in the address, beside the target
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const header = document.querySelector("header");
const filter = document.getElementById("filter");
const radios = all("#targets input");
const address = () => new URLSearchParams(location.hash.slice(1));
const isShown = (element) => element.getClientRects().length > 0;

function show() {
  const chosen = radios.find((radio) => radio.value === address().get("target")) ?? radios[0];
  const target = String(radios.indexOf(chosen));
  const only = address().get("only");
  const wanted = filter.value.trim().replace(/^@/, "").toLowerCase();
  if (chosen) chosen.checked = true;
  for (const part of all("[data-targets], [data-name], [data-tags]")) {
    const { targets, name, tags } = part.dataset;
    part.hidden = targets?.split(" ").includes(target) === false ||
      name?.toLowerCase().includes(wanted) === false ||
      (only !== null && tags?.split(";").includes(only) === false);
  }
  for (const cell of all("[data-column]")) {
    cell.classList.toggle("current", cell.dataset.column === target);
  }
  for (const link of all("[data-view]")) {
    const view = new URLSearchParams(link.dataset.view);
    const withTarget = view.has("target") ? view : new URLSearchParams([["target", chosen.value], ...view]);
    link.setAttribute("href", "#" + withTarget);
  }
  for (const note of all("#only")) {
    note.hidden = only === null;
    note.querySelector("b").textContent = only;
  }
  aimDrawings();
}

// A drawing may be taller than its frame. When it first shows, it is scrolled to where it starts, on the left.
const aimed = new WeakSet();
function aimDrawings() {
  for (const drawing of all(".drawing").filter((drawing) => !aimed.has(drawing) && isShown(drawing))) {
    aimed.add(drawing);
    const [first] = all(".node", drawing).map((node) => node.getBoundingClientRect()).sort((a, b) => a.x - b.x);
    const frame = drawing.getBoundingClientRect();
    if (first) drawing.scrollTop = first.y + first.height / 2 - (frame.y + frame.height / 2);
  }
}

function findPlace() {
  const view = address();
  const isNamed = (element) => [...new URLSearchParams(element.dataset.place)].every(([k, v]) => view.get(k) === v);
  return all("[data-place]").findLast(isNamed) ?? (view.has("only") ? document.getElementById("functions") : null);
}

// scrollToOffset puts the top of an element so far below the header.
function scrollToOffset(element, offset) {
  scrollBy(0, element.getBoundingClientRect().top - header.offsetHeight - offset);
}

function followAddress() {
  const place = findPlace();
  if (place?.closest("[data-name][hidden]")) filter.value = "";
  for (const element of all("[data-place]")) element.classList.toggle("addressed", element === place);
  show();
  place?.scrollIntoView(); // within any frame that scrolls
  if (place) scrollToOffset(place, 8);
}

// The sections above the reader may change in height, so the one being read is held still. If it
// becomes too short to be seen from there, its top comes into view.
function switchTarget(target) {
  const below = (element) => element.getBoundingClientRect().bottom - header.offsetHeight;
  const isRead = (section) => isShown(section) && below(section) > 16;
  const reading = all("main > section").find(isRead);
  const offset = reading && below(reading) - reading.getBoundingClientRect().height;
  const view = address();
  view.set("target", target);
  history.replaceState(null, "", "#" + view);
  show();
  if (!reading) return;
  scrollToOffset(reading, offset);
  if (below(reading) < Math.min(reading.offsetHeight, 100)) scrollToOffset(reading, 8);
}

function showIteration(growth, iteration) {
  for (const snapshot of all(".snapshot", growth)) {
    snapshot.hidden = snapshot.dataset.iteration !== iteration;
  }
  aimDrawings();
}

document.addEventListener("change", ({ target: input }) => {
  if (input.name === "target") {
    switchTarget(input.value);
  } else if (input.closest(".growth")) {
    showIteration(input.closest(".growth"), input.value);
  }
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.closest(".classes")) { // a class has no lasting name, so it stays out of the address
    event.preventDefault();
    const row = document.getElementById(link.hash.slice(1));
    for (const other of all(".classes tr")) other.classList.toggle("addressed", other === row);
    row.scrollIntoView({ block: "center" });
  } else if (link?.getAttribute("href") === location.hash) {
    event.preventDefault();
    followAddress();
  }
});

filter.addEventListener("input", () => {
  show();
  scrollToOffset(document.querySelector("[data-filtered]"), 8);
});
addEventListener("hashchange", followAddress);
followAddress();
