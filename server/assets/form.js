// The forms work without this script. With it, a refusal leaves them as they are, and a long wait shows progress.
const sender = document.getElementById("send");
const root = new URL(document.querySelector("nav a")?.href ?? "./", location.href);

// call asks the API, and returns its answer as text. It throws what to tell the user.
async function call(path, options) {
  let response, body;
  try {
    response = await fetch(new URL(path, root), options);
    body = await response.text();
  } catch {
    throw { advice: "The server could not be reached. Check that it is running, and try again." };
  }
  if (response.ok) return body;
  const ours = response.headers.get("Content-Type") === "application/json";
  const { status } = response;
  throw { status, ...(ours ? JSON.parse(body) : { error: `The server answered ${status}.` }) };
}

// fail shows a form's failure, brings it into view and has it read out.
function fail(form, { advice, error, message }) {
  const failure = form.querySelector(".failure");
  const cause = Object.assign(document.createElement("small"), { textContent: error });
  failure.replaceChildren(advice ?? error ?? message, ...(advice && error ? [" ", cause] : []));
  failure.closest("details")?.setAttribute("open", "");
  failure.focus();
  failure.scrollIntoView({ block: "nearest" });
}

// callSlowly is call for what waits for the model. A form has one such call at a time.
async function callSlowly(form, path, options) {
  const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const [bar, status] = form.querySelector(".progress").children;
  form.querySelector(".failure").replaceChildren();
  form.ariaBusy = "true";
  bar.hidden = false;
  bar.removeAttribute("value");
  status.textContent = "Reading…";
  const poll = setInterval(async () => {
    const { done } = await call(`v1/progress/${ticket}`).then(JSON.parse, () => ({}));
    if (!done || bar.hidden) return;
    bar.value = done;
    status.textContent = `Reading… ${5 * Math.floor(20 * done)}%`;
  }, 700);
  try {
    return await call(`${path}?ticket=${ticket}`, options);
  } finally {
    clearInterval(poll);
    [form.ariaBusy, bar.hidden, status.textContent] = [null, true, ""];
  }
}

// show goes to an answer's page. Without a desk the server has forgotten it, so it is sent back.
function show(answer) {
  const { cases } = JSON.parse(answer);
  if (cases?.length === 1) return location.assign(new URL(`cases/${cases[0]}`, root));
  const form = Object.assign(document.createElement("form"), {
    method: "post", enctype: "multipart/form-data", action: new URL("result", root), hidden: true,
  });
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "result", value: answer }));
  document.body.append(form);
  form.submit();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form !== sender && event.submitter?.id !== "restate") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const body = new FormData(form);
  try {
    // A browser that is refused in mid-upload may show a broken connection, not the reason.
    if (new Blob([...body.values()]).size > Number(form.dataset.limit)) {
      const error = "`pipeline predict` takes larger input";
      throw { advice: "This is too large for the page. Zip it, or send a part of it.", error };
    }
    await Promise.all(body.getAll("file").filter((file) => file.name).map(checkReadable));
    show(await callSlowly(form, "v1/predict", { method: "POST", body }));
  } catch (failure) {
    fail(form, failure);
  }
});

async function checkReadable(file) {
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw { advice: `“${file.name}” has changed, or is a folder. Choose it again, or the files inside it.` };
  });
}

const holdsFiles = (event) => sender && event.dataTransfer.types.includes("Files");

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
  sender.closest("details")?.setAttribute("open", "");
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
  const folder = entries.find((entry) => entry?.isDirectory);
  if (folder) return fail(sender, { advice: `“${folder.name}” is a folder. Drop the files in it, or a zip.` });
  sender.elements.file.files = event.dataTransfer.files;
  sender.querySelector(".go").scrollIntoView({ block: "nearest" });
  sender.requestSubmit();
});

// A file goes before text, so one chosen earlier must give way to typing.
sender?.elements.text.addEventListener("input", () => (sender.elements.file.value = ""));
