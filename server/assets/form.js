// The form works without this script, which adds dropping and a sign of progress.
const form = document.querySelector("form");
const { file, text } = form.elements;
const status = document.getElementById("status");

function fail(message) {
  document.getElementById("failure").textContent = message;
  file.value = "";
}

function holdsFiles(event) {
  return event.dataTransfer.types.includes("Files");
}

document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  form.closest("details")?.setAttribute("open", "");
  if (event.dataTransfer.files.length !== 1) return fail("Drop one file at a time, or a zip of several.");
  file.files = event.dataTransfer.files;
  form.requestSubmit();
});

// A file goes before text, so one chosen earlier must give way to typing.
text.addEventListener("input", () => (file.value = ""));

form.addEventListener("submit", (event) => {
  // A browser that is refused in mid-upload may show a broken connection, not the reason.
  if (file.files[0]?.size > Number(file.dataset.limit)) {
    event.preventDefault();
    return fail("The file is too large for this page; `pipeline predict` takes larger input.");
  }
  status.textContent = "Reading…";
});
window.addEventListener("pageshow", () => (status.textContent = ""));
