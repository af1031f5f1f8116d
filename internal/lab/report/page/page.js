// An element with data-targets shows only while one of those targets is chosen.
function showTarget(target) {
  for (const part of document.querySelectorAll("[data-targets]")) {
    part.hidden = !part.dataset.targets.split(" ").includes(target);
  }
  for (const cell of document.querySelectorAll("[data-column]")) {
    cell.classList.toggle("current", cell.dataset.column === target);
  }
}

function showIteration(growth, iteration) {
  for (const snapshot of growth.querySelectorAll(".snapshot")) {
    snapshot.hidden = snapshot.dataset.iteration !== iteration;
  }
}

document.addEventListener("change", ({ target: input }) => {
  if (input.name === "target") {
    showTarget(input.value);
  } else {
    showIteration(input.closest(".growth"), input.value);
  }
});
showTarget("0");
