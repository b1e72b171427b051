
// How the desk's pages save. A change goes to the API, and the page is then fetched again and patched, so that only
// the server draws it. The bar tells the outcome.
const bar = make("div", { id: "bar" });
bar.innerHTML = `<ul role="alert"></ul><p><span role="status"></span>
<button class="action" id="undo" hidden>Undo</button> <button class="action" id="dismiss">Close</button></p>`;
document.body.append(bar);

const tell = (message) => (bar.querySelector("[role=status]").textContent = message);
byID("dismiss").onclick = () => tell("");
const outcome = sessionStorage.getItem("said") ?? ""; // what the copy that was just sent changed
tell(byID("news")?.textContent.includes(outcome) ? "" : outcome);
sessionStorage.removeItem("said");

// A subject is one thing that can be changed, such as the note of case 7.
const refusals = new Map(); // by subject. Each stays until the subject is saved, or the user closes it.
const savedAt = new Map(); // by subject, the version that this page's last change of it gave
const ownVersions = new Set(); // all those versions, with their cases

function withdraw(subject) {
  refusals.get(subject)?.item.remove();
  refusals.delete(subject);
}

// refuse shows a failure. Its choices are buttons by their labels; seen is kept for further tries.
function refuse(subject, message, choices = {}, seen = undefined) {
  withdraw(subject);
  const item = make("li");
  item.append(make("span", { textContent: message }));
  for (const [label, act] of Object.entries({ ...choices, Close: () => {} })) {
    item.append(" ", make("button", { className: "action", textContent: label, onclick: () => (withdraw(subject), act()) }));
  }
  bar.firstChild.append(item);
  refusals.set(subject, { item, seen });
  tell("");
}

const judges = () => [...document.querySelectorAll(".judge")];
const focusOn = (judge, options) => judge?.querySelector("button:not([tabindex])")?.focus(options);
const sumOf = (branches) => [...branches].reduce((sum, branch) => sum ^ branch.dataset.sum, 0) >>> 0;

// refresh shows the page as it now is. Of a thread it asks for the branch with one post, and for the others only if
// their checksums show that they have changed too.
async function refresh(post = "", whole = false) {
  const query = new URLSearchParams(location.search);
  if (byID("case") && !whole) query.set("post", post);
  for (const doubt of document.querySelectorAll("[data-doubt]")) query.append("doubt", doubt.dataset.doubt);
  const page = parse(await call(`${location.pathname}?${query}`));
  const [tree, part] = [document.querySelector(".tree"), page.querySelector(".tree[data-partial]")];
  const branch = part?.firstElementChild;
  const others = [...(tree?.children ?? [])].filter((other) => other.id !== branch?.id);
  if (part && (!tree || sumOf(branch ? [...others, branch] : others) !== Number(part.dataset.partial))) {
    return refresh(post, true);
  }
  const judge = document.activeElement.closest(".judge");
  const top = judge?.getBoundingClientRect().top;
  const before = judge ? judges() : [];
  if (branch) patch(byID(branch.id), branch);
  patch(document.querySelector("main"), page.querySelector("main"));
  document.title = page.title;
  document.dispatchEvent(new Event("refreshed"));
  if (judge?.checkVisibility()) {
    scrollBy(0, judge.getBoundingClientRect().top - top); // the evidence above it may have grown
    focusOn(judge, { preventScroll: true });
  } else if (judge) { // the filter has let go of it
    focusOn([...before.slice(before.indexOf(judge)), ...judges().reverse()].find((other) => other.checkVisibility()));
  }
}

let changes = Promise.resolve();
let waiting = 0; // changes that the page does not show yet
let unsent = 0; // those of them that the server has not answered

// inTurn runs work after the changes before it, shows the page as it then is, and tells what work returned.
function inTurn(work, post) {
  waiting++;
  unsent++;
  changes = changes.then(async () => {
    const said = await work().catch((failure) => void refuse("page", wordsOf(failure)));
    unsent--;
    const stale = await refresh(post).catch((failure) => failure);
    waiting--;
    if (said) tell(said);
    if (!stale) withdraw("refresh");
    else if (said) refuse("refresh", `Saved, but this page may be out of date. ${wordsOf(stale)}`);
  });
}

const headers = { "Content-Type": "application/json", Prefer: "return=minimal" };
const asJSON = (body) => ({ method: "PUT", headers, body: JSON.stringify(body) });
const put = (id, part, body) => call(`v1/cases/${id}/${part}`, asJSON(body)).then(JSON.parse);
const caseOf = (element) => (element.closest("[data-case]") ?? byID("case")).dataset;

// versionFor returns the version to send: the one that the user saw, moved on only by this page's own changes. While
// a conflict is not dealt with, it stays the one that was refused, so that no further click overwrites unseen work.
function versionFor(id, subject, seen) {
  let version = Math.max(refusals.get(subject)?.seen ?? seen, savedAt.get(subject) ?? 0);
  while (ownVersions.has(`${id} ${version + 1}`)) version++;
  return version;
}

function noteSaved(id, subject, version) {
  savedAt.set(subject, version);
  ownVersions.add(`${id} ${version}`);
  withdraw(subject);
}

// attempt sends one change, and returns what its saved gives. The change has the case's dataset as held, the version
// seen, the part and body of the request, and what it is in words.
async function attempt(change) {
  const { held, seen, part, body, what, saved } = change;
  const subject = `${held.case} ${part} ${body.post ?? ""}`;
  const version = versionFor(held.case, subject, seen);
  const again = (seen) => inTurn(() => attempt({ ...change, seen }), body.post);
  try {
    const changed = await put(held.case, part, { version, ...body });
    noteSaved(held.case, subject, changed.version);
    return saved(changed);
  } catch (failure) {
    const message = `Not saved: ${what}. ${wordsOf(failure)}`;
    if (failure.status !== 409) refuse(subject, message, { "Try again": () => again(seen) });
    else refuse(subject, message, { "Save mine anyway": () => again(Number(held.version)) }, version);
  }
}

// save is attempt for what the user does now, to an element of a case.
function save(element, change) {
  const held = caseOf(element);
  const seen = Number(held.version);
  inTurn(() => attempt({ held, seen, ...change }), change.body.post);
}

// settled waits until all is saved, for what must have the latest note.
async function settled() {
  while (waiting > 0) await changes;
  if (noteSeen !== null) throw { advice: "Your note is not saved yet. Save it first." };
}
document.addEventListener("settle", ({ detail }) => detail.push(settled()));

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[download]");
  if (!link) return;
  event.preventDefault();
  try {
    await settled();
    await download(link.href);
    withdraw("download");
  } catch (failure) {
    refuse("download", `No file was saved. ${wordsOf(failure)}`, { "Try again": () => link.click() });
  }
});

addEventListener("beforeunload", (event) => {
  if (unsent > 0 || noteSeen !== null) event.preventDefault();
});
// Going back may bring a page from the browser's memory. Those with a way to correct, or a list, may be out of date.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && document.querySelector(".judge, .cases")) refresh().catch(() => {});
});
