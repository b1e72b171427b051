// What all the server's pages share. The other scripts follow this one in one module.
const byID = (id) => document.getElementById(id);
const root = new URL(byID("home")?.href ?? "./", location.href);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// call asks the server, and returns the body of its answer as read gives it. It throws what to tell the user.
async function call(path, options, read = (response) => response.text()) {
  let response, body;
  try {
    response = await fetch(new URL(path, root), options);
    body = await (response.ok ? read(response) : response.text());
  } catch {
    if (options?.signal?.aborted) throw { cancelled: true };
    throw { advice: "The server could not be reached. Check that it is running, and try again." };
  }
  if (response.ok) return body;
  const { status } = response;
  if (response.headers.get("Content-Type") === "application/json") throw { status, ...JSON.parse(body) };
  throw { status, advice: parse(body).querySelector(".failure")?.textContent || `The server answered ${status}.` };
}

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const wordsOf = ({ advice, detail, message }) => advice ?? detail ?? message;

// fail shows a form's failure, brings it into view and has it read out.
function fail(form, failure) {
  if (failure.cancelled) return;
  const box = form.querySelector(".failure");
  const detail = failure.advice && failure.detail && failure.ask !== "claim";
  box.replaceChildren(wordsOf(failure), ...(detail ? [" ", make("small", { textContent: failure.detail })] : []));
  box.closest("details")?.setAttribute("open", "");
  box.focus();
  box.scrollIntoView({ block: "nearest" });
}

const underWay = new WeakMap(); // the call that a form waits for

// callSlowly is call for what waits for the model. It cancels the form's earlier call. The options may be a promise,
// so that Cancel works while they are still being made.
async function callSlowly(form, path, options) {
  underWay.get(form)?.abort();
  const control = new AbortController();
  underWay.set(form, control);
  const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const [bar, status, cancel] = form.querySelector(".progress").children;
  const show = (busy, text) => {
    [form.ariaBusy, bar.hidden, cancel.hidden, status.textContent] = [busy ? "true" : null, !busy, !busy, text];
  };
  form.querySelector(".failure").replaceChildren();
  bar.removeAttribute("value");
  cancel.onclick = () => control.abort();
  show(true, "Reading…");
  const poll = setInterval(async () => {
    const { done } = await call(`v1/progress/${ticket}`).then(JSON.parse, () => ({}));
    if (!done || bar.hidden || underWay.get(form) !== control) return;
    bar.value = done;
    status.textContent = `Reading… ${5 * Math.floor(20 * done)}%`;
  }, 700);
  try {
    return await call(`${path}?ticket=${ticket}`, { ...(await options), signal: control.signal });
  } finally {
    clearInterval(poll);
    if (underWay.get(form) === control) show(false, control.signal.aborted ? "Cancelled." : "");
  }
}

// download saves the file that the server answers with. A plain link would leave the page when that fails.
async function download(path, options) {
  const [header, file] = await call(path, options, async (r) => [r.headers.get("Content-Disposition"), await r.blob()]);
  const href = URL.createObjectURL(file);
  make("a", { href, download: header.match(/filename="?([^"]+)/)[1] }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

// patch makes an element like its fresh copy, but keeps the elements that stay, and so focus, folds and filters.
function patch(node, fresh) {
  if (node.id === "send" || node.ariaBusy || "partial" in fresh.dataset || node.isEqualNode(fresh)) return;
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

// The second click of a double click may land on what the first has put under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, a[download]")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

// A claim is one line, so Enter sends it.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea[name=claim]")) return;
  event.preventDefault();
  event.target.form.querySelector(".go button").click();
});
