
// The desk's pages. This follows form.js in one module. A change goes to the API, and the page is then
// fetched again and patched, so that only the server draws it.
const byID = (id) => document.getElementById(id);
const caseOf = (element) => (element.closest("[data-case]") ?? byID("case")).dataset;

const bar = Object.assign(document.createElement("div"), { id: "bar" });
bar.innerHTML = `<span role="status"></span><button class="action" id="undo" hidden>Undo</button>
<button class="action" id="dismiss">Close</button>`;
document.body.append(bar);

const undoable = []; // the corrections made on this page, each as the change that takes it back
let noteSeen = null; // the version at which the user began to change the note
let changes = Promise.resolve();
let waiting = 0;

function tell(message, failed = false) {
  bar.firstChild.textContent = message;
  bar.classList.toggle("failed", failed);
  byID("undo").hidden = undoable.length === 0;
}

// patch makes an element like its fresh copy, but keeps the elements that stay, and so focus, folds and filters.
function patch(node, fresh) {
  if (node.id === "send" || node.ariaBusy || node.isEqualNode(fresh)) return;
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || node.getAttribute(name) === value) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  const kind = (child) => child.id || child.nodeName + (child.nodeName === "LI" ? "" : child.getAttribute("class"));
  const kept = Map.groupBy([...node.children].reverse(), kind);
  const pairs = [...fresh.childNodes].map((child) => [child.attributes && kept.get(kind(child))?.pop(), child]);
  const texts = [...node.childNodes].filter((child) => !child.attributes);
  for (const gone of [...texts, ...[...kept.values()].flat()]) gone.remove();
  let place = node.firstChild;
  for (const [old, child] of pairs) {
    if (old === place) place = place.nextSibling;
    else node.insertBefore(old ?? child, place);
    if (old) patch(old, child);
  }
}

const judges = () => [...document.querySelectorAll(".judge")];
const focusOn = (judge, options) => judge?.querySelector("button:not([tabindex])")?.focus(options);

async function refresh() {
  const page = new DOMParser().parseFromString(await call(location.pathname + location.search), "text/html");
  const judge = document.activeElement.closest(".judge");
  const [before, top] = [judges(), judge?.getBoundingClientRect().top];
  patch(document.querySelector("main"), page.querySelector("main"));
  document.title = page.title;
  if (byID("case")) {
    byID("case-status").value = page.querySelector("#case-status [selected]").value;
    if (noteSeen === null) byID("note").value = byID("note").defaultValue;
  }
  if (judge?.checkVisibility()) {
    scrollBy(0, judge.getBoundingClientRect().top - top); // the evidence above it may have grown
    focusOn(judge, { preventScroll: true });
  } else if (judge) { // the filter or the queue has let go of it
    focusOn([...before.slice(before.indexOf(judge)), ...judges().reverse()].find((other) => other.checkVisibility()));
  }
}

// change runs work after the changes before it, shows the page as it then is, and tells the outcome.
function change(work) {
  waiting++;
  changes = changes.then(async () => {
    const outcome = await work().catch((failure) => failure);
    const stale = await refresh().catch((failure) => failure);
    waiting--;
    const failure = typeof outcome === "string" ? stale : outcome;
    tell(failure ? failure.advice ?? failure.error ?? failure.message : outcome, Boolean(failure));
  });
}

const headers = { "Content-Type": "application/json" };
const asJSON = (body) => ({ method: "PUT", headers, body: JSON.stringify(body) });
const put = (id, part, body) => call(`v1/cases/${id}/${part}`, asJSON(body)).then(JSON.parse);
const verdict = ({ reading }) => (byID("case") && !reading.declined ? ` The verdict is ${reading.veracity}.` : "");

function setStance(button) {
  const judge = button.parentElement;
  const [held, post, stance] = [caseOf(judge), decodeURIComponent(judge.dataset.post), button.value];
  change(async () => {
    const was = judge.querySelector("[aria-pressed=true]")?.value ?? "";
    const changed = await put(held.case, "stance", { version: Number(held.version), post, stance });
    held.version = changed.version;
    record(held.case, post, changed.version);
    undoable.push({ id: held.case, post, stance: was, version: changed.version });
    return (stance ? `Saved as ${stance}.` : "Taken back.") + verdict(changed);
  });
}

// record tells the earlier corrections of a post that its latest change is this page's own.
function record(id, post, version) {
  for (const step of undoable) if (step.id === id && step.post === post) step.version = version;
}

function undo() {
  change(async () => {
    if (undoable.length === 0) return "There is nothing to undo.";
    const { id, ...body } = undoable.pop();
    const changed = await put(id, "stance", body);
    record(id, body.post, changed.version);
    return "Undone." + verdict(changed);
  });
}

function saveNote() {
  const box = byID("note");
  change(async () => {
    if (noteSeen === null) return "The note is saved.";
    const [id, note] = [caseOf(box).case, box.value];
    try {
      const { version } = await put(id, "note", { version: noteSeen, note });
      noteSeen = box.value === note ? null : version;
      return "The note is saved.";
    } catch (failure) {
      if (failure.status !== 409) throw failure;
      const theirs = JSON.parse(await call(`v1/cases/${id}`));
      [box.value, noteSeen] = [`${theirs.reading.note ?? ""}\n\n${box.value}`.trim(), theirs.version];
      throw { advice: "Not saved: the note was changed in another tab. Both are now in the box; save again." };
    }
  });
}

async function deleteCase(button) {
  await changes;
  const held = caseOf(button);
  try {
    await call(`v1/cases/${held.case}?version=${held.version}`, { method: "DELETE" });
    noteSeen = null;
    location.replace(root);
  } catch (failure) {
    change(() => Promise.reject(failure));
  }
}

const buttons = {
  undo,
  dismiss: () => tell(""),
  delete: deleteCase,
  "save-note": saveNote,
};

// Leaving the box would save the note too, and the second save would hide what became of the first.
document.addEventListener("mousedown", (event) => {
  if (event.target.id === "save-note") event.preventDefault();
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches(".judge button")) {
    target.focus(); // Safari does not
    setStance(target);
  } else if (target.matches("a[download]") && waiting > 0) {
    event.preventDefault();
    changes.then(() => target.click());
  } else if (target.matches("button")) {
    buttons[target.id]?.(target);
  } else if (!target.closest("a") && getSelection().isCollapsed) {
    focusOn(target.closest(".post")?.querySelector(".judge"), { preventScroll: true });
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "note") noteSeen ??= Number(caseOf(target).version);
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "note") saveNote();
  if (target.id !== "case-status") return;
  const [held, status] = [caseOf(target), target.value];
  change(async () => {
    await put(held.case, "status", { version: Number(held.version), status });
    return `The status is ${status}.`;
  });
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.closest("#restating")) return;
  event.preventDefault();
  await changes;
  if (form.ariaBusy) return;
  const [held, { claim, opposite }] = [caseOf(form), form.elements];
  const body = { version: Number(held.version), claim: claim.value, opposite: opposite.checked };
  try {
    const changed = JSON.parse(await callSlowly(form, `v1/cases/${held.case}/claim`, asJSON(body)));
    undoable.length = 0;
    change(async () => "Read again." + verdict(changed));
  } catch (failure) {
    if (failure.status === 409) change(() => Promise.reject(failure));
    else fail(form, failure);
  }
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target.matches("textarea, select, input:not([type=radio])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !document.querySelector(".judge")) return;
  const linked = target === document.body ? document.querySelector(".post:target") : null;
  const judge = (target.closest(".post") ?? linked)?.querySelector(".judge");
  const choices = [...(judge?.querySelectorAll("[aria-pressed]") ?? [])];
  const named = choices.filter((button) => button.value[0] === key);
  const digit = event.code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1];
  const choice = choices[digit - 1] ?? (named.length === 1 ? named[0] : null);
  if (key === "j" || key === "k") {
    const all = key === "j" ? judges() : judges().reverse();
    focusOn(all.slice(all.indexOf(judge) + 1).find((other) => other.checkVisibility()));
  } else if (event.repeat) {
    return; // a key that is held down would label one reply after another
  } else if (key === "u") {
    undo();
  } else if (key.match(/^Arrow(Left|Right)$/) && target.matches(".judge button")) {
    (key === "ArrowLeft" ? target.previousElementSibling : target.nextElementSibling)?.focus();
  } else if (choice) {
    choice.click();
  } else {
    return;
  }
  event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  if (waiting > 0 || noteSeen !== null) event.preventDefault();
});
// Going back may bring a page from the browser's memory.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && !document.querySelector("[name=result]")) refresh().catch(() => location.reload());
});
