// The tools of a story: taking a case out, and merging with another story.
async function changeStory(id, request, shown) {
  try {
    await call(`v1/cases/${id}/story`, request);
    location.assign(new URL(`stories/${shown}`, root));
  } catch (failure) {
    fail(byID("story"), failure);
  }
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".take-out")) return;
  const other = [...document.querySelectorAll(".take-out")].find((button) => button !== target);
  changeStory(target.value, { method: "DELETE" }, other.value);
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "merging") return;
  event.preventDefault();
  const id = byID("story").dataset.story;
  const body = JSON.stringify({ with: Number(event.target.elements.with.value) });
  changeStory(id, { method: "PUT", headers: { "Content-Type": "application/json" }, body }, id);
});
