
// The forms work without this script. With it, a refusal leaves them as they are, and a long wait shows progress.
const sender = byID("send");
let files = []; // chosen or dropped, and listed in the form
let refused = false; // the server has turned them away, so they give way to whatever comes next

function listFiles(chosen) {
  files = chosen;
  forgetColumns();
  byID("files").replaceChildren(...files.map((file) => {
    const remove = make("button", { type: "button", className: "action", textContent: "Remove" });
    remove.ariaLabel = `Remove ${file.name}`;
    remove.onclick = () => {
      const reading = sender.ariaBusy;
      underWay.get(sender)?.abort();
      forgetRefusal();
      listFiles(files.filter((other) => other !== file));
      if (reading && files.length > 0) send();
      else byID("file").focus();
    };
    const item = make("li");
    item.append(make("bdi", { textContent: file.name }), " ", remove);
    return item;
  }));
}

function addFiles(more) {
  const text = sender.elements.text.value;
  let before = refused ? [] : files;
  if (sender.ariaBusy && files.length === 0) { // what is being read is read with them
    before = [new File([text], "pasted.txt", { type: "text/plain" })];
  }
  forgetRefusal();
  const same = (a, b) => a.name === b.name && a.size === b.size && a.lastModified === b.lastModified;
  listFiles([...before.filter((file) => !more.some((other) => same(file, other))), ...more]);
}

function forgetRefusal() {
  refused = false;
  sender.querySelector(".failure").replaceChildren();
  ask(null);
}

// ask shows the buttons that answer a refusal, and hides all others.
function ask(what) {
  for (const question of sender.querySelectorAll("[data-ask]")) question.hidden = question.dataset.ask !== what;
}

let answers = {}; // what the user has answered about the present input

const post = (body) => ({ method: "POST", body });

// sendable is the form with its files and answers.
async function sendable() {
  const body = new FormData(sender);
  body.delete("file");
  for (const [name, value] of Object.entries(answers)) body.set(name, value);
  for (const file of files) {
    await file.slice(0, 1).arrayBuffer().catch(() => {
      throw { status: 400, advice: `“${file.name}” has changed, or is a folder. Choose it again, or the files inside it.` };
    });
    body.append("file", file);
  }
  // A browser that is refused in mid-upload may show a broken connection, not the reason.
  if (new Blob([...body.values()]).size > Number(sender.dataset.limit)) {
    throw { status: 413, advice: "This is too large for the page. Zip it, or send a part of it." };
  }
  return body;
}

// send reads the form's input. With no answer to a question, it starts afresh.
async function send(answer) {
  answers = answer ? { ...answers, ...answer } : {};
  try {
    ask(null);
    const result = await callSlowly(sender, "v1/predict", sendable().then(post));
    sender.reset(); // so that nothing of it applies to the next input, after going back
    listFiles([]);
    show(result);
  } catch (failure) {
    if (failure.cancelled) return;
    refused = failure.status === 400 || failure.status === 413;
    if (refused && !failure.ask && !byID("chooser").firstChild) listFiles([]);
    ask(failure.ask);
    fail(sender, failure);
    if (failure.ask === "columns") showColumns();
  }
}

// show goes to an answer's page. Without a desk the server has forgotten it, so it is sent back.
function show(answer) {
  const { cases, changes } = JSON.parse(answer);
  if (cases?.length === 1) {
    sessionStorage.setItem("said", changes[0]);
    return location.assign(new URL(`cases/${cases[0]}`, root));
  }
  const action = new URL("result", root);
  const form = make("form", { method: "post", enctype: "multipart/form-data", action, hidden: true });
  form.append(make("input", { type: "hidden", name: "result", value: answer }));
  document.body.append(form);
  form.submit();
}

sender?.addEventListener("submit", (event) => {
  event.preventDefault();
  const { name, value } = event.submitter ?? {};
  if (name) return send({ [name]: value });
  if (refused && !byID("chooser").firstChild && sender.elements.text.value.trim()) listFiles([]);
  if (!sender.ariaBusy) send();
});

byID("file")?.addEventListener("change", ({ target }) => {
  addFiles([...target.files]);
  target.value = "";
  if (sender.ariaBusy) send();
});

// A file goes before text, so one chosen earlier must give way to typing.
sender?.elements.text.addEventListener("input", () => {
  if (sender.ariaBusy) return;
  listFiles([]);
  ask(null);
});

const holdsFiles = (event) => event.dataTransfer.types.includes("Files");

document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault(); // or the browser would leave the page for the file
  document.body.classList.toggle("dragging", Boolean(sender));
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (!sender) return;
  sender.closest("details")?.setAttribute("open", "");
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
  const folder = entries.find((entry) => entry?.isDirectory);
  if (folder) return fail(sender, { advice: `“${folder.name}” is a folder. Drop the files in it, or a zip.` });
  addFiles([...event.dataTransfer.files]);
  showOptions();
  sender.querySelector(".go").scrollIntoView({ block: "nearest" });
  send();
});

// showOptions unfolds the options while any is set, so that none applies unseen.
function showOptions() {
  const options = sender?.querySelector(".options");
  if (options?.querySelector("[name=claim]").value) options.open = true;
}
addEventListener("pageshow", showOptions);

// Without a desk, the page holds its result in a form, which each of these sends back.
const held = byID("held");

async function addNote() {
  const { note } = held.elements;
  if (!note || note.value === note.defaultValue) return;
  patch(document.querySelector("main"), parse(await call("result", post(new FormData(held)))).querySelector("main"));
}

held?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(held, event.submitter);
  held.querySelector(".failure").replaceChildren();
  try {
    if (event.submitter.id === "restate") show(await callSlowly(held, "v1/predict", post(body)));
    else if (event.submitter.id === "add-note") await addNote();
    else await download("v1/save", post(body));
  } catch (failure) {
    fail(held, failure);
  }
});
held?.elements.note?.addEventListener("change", () => addNote().catch((failure) => fail(held, failure)));
if (held) document.addEventListener("settle", ({ detail }) => detail.push(addNote()));
