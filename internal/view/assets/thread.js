// The page reads whole without this script, which adds searching, copying and printing the brief.
// It listens on the document, so that a frame may replace any part of the page.
document.documentElement.classList.add("script");

const all = (root, selector) => [...root.querySelectorAll(selector)];

function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// In a long list, a thread waits as the text of a noscript element until it is opened.
function inflate(entry) {
  const waiting = entry.querySelector(":scope > noscript");
  if (waiting) waiting.outerHTML = waiting.textContent;
}

// Case, accents, marks of direction and the forms of quotation marks make no difference to a search.
const searchable = (text) => text.replace(/[‘’‚‛ʼ`´′]/g, "'").replace(/["“”„‟«»″]/g, "")
  .normalize("NFKD").replace(/[\u0300-\u036f\u064b-\u065f\p{Cf}]/gu, "").toLowerCase();

const entities = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " };
const withoutMarkup = (html) => html.replace(/<[^>]*>/g, "")
  .replace(/&(?:#(\d+)|(\w+));/g, (_, code, name) => (code ? String.fromCodePoint(code) : entities[name]));
const indexes = new WeakMap();

// indexOf has a thread's claim, and its posts' ids with their authors and words. It reads markup, since that is all
// that a waiting thread has.
function indexOf(entry) {
  if (!indexes.has(entry)) {
    const posts = entry.innerHTML.split('<div class="post ').slice(1).map((post) => {
      const parts = post.match(/<b class="author">.*?<\/b>|<p class="words.*?<\/p>/gs);
      return { id: post.match(/ id="([^"]+)"/)[1], text: searchable(withoutMarkup(parts.join(" "))) };
    });
    const source = posts.find(({ id }) => id.endsWith("-0"))?.text ?? "";
    indexes.set(entry, { posts, claim: `${searchable(entry.querySelector(".gist").textContent)} ${source}` });
  }
  return indexes.get(entry);
}

const mostOpened = 50;
const openBefore = new Map();
const wanted = new WeakMap(); // by entry, the ids of the posts that the search found
let entries; // in their first order

// narrow shows only the posts of an open entry that the search found.
function narrow(entry) {
  const ids = wanted.get(entry) ?? [];
  for (const post of all(entry, ".found")) post.classList.remove("found");
  entry.classList.toggle("narrowed", ids.length > 0);
  if (!entry.open) return;
  inflate(entry);
  if (ids.length > 0) entry.querySelector(".filters input")?.click();
  for (const post of ids.map((id) => document.getElementById(id))) {
    post.classList.add("found");
    unfold(post);
  }
}

function search(finder) {
  const typed = finder.querySelector("input").value.trim();
  const words = searchable(typed).split(/\s+/).map((word) => word.replace(/^'+|'+$/g, "")).filter(Boolean);
  const matches = (text) => words.every((word) => text.includes(word));
  entries ??= all(document, ".entry");
  const [claims, others] = [[], []];
  for (const entry of entries) {
    const { claim, posts } = words.length > 0 ? indexOf(entry) : { claim: "", posts: [] };
    const ids = posts.filter(({ text }) => matches(text)).map(({ id }) => id);
    const first = matches(claim) || entry.dataset.thread === typed;
    wanted.set(entry, ids);
    entry.hidden = !first && ids.length === 0;
    if (!entry.hidden) (first ? claims : others).push(entry);
    if (!openBefore.has(entry)) openBefore.set(entry, entry.open);
  }
  const shown = [...claims, ...others];
  const standing = all(document, ".entry:not([hidden])");
  if (shown.some((entry, place) => entry !== standing[place])) standing[0].parentElement.append(...shown);
  shown.forEach((entry, place) => {
    entry.open = words.length > 0 ? place < mostOpened : openBefore.get(entry);
    narrow(entry);
  });
  if (words.length === 0) openBefore.clear();
  const rest = shown.length < entries.length ? " The others are left out." : "";
  finder.querySelector("[role=status]").textContent = words.length === 0 ? ""
    : shown.length === 0 ? `No thread has “${typed}”.`
    : `“${typed}” is in ${shown.length} of ${entries.length} threads.${rest}`;
}

document.addEventListener("toggle", ({ target }) => {
  if (!target.matches(".entry[open]")) return;
  inflate(target);
  if (target.matches(".narrowed:not(:has(.found))")) narrow(target);
}, { capture: true });

// A filter opens the branches that hold what it counts.
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".filters input[class]")) return;
  for (const post of all(target.closest(".talk"), `.post.${target.className}`)) unfold(post);
});

// settled lets a frame finish saving, so that the brief has the latest note. It throws where that failed.
function settled() {
  const detail = [];
  document.dispatchEvent(new CustomEvent("settle", { detail }));
  return Promise.all(detail);
}

// The style sheet prints all the evidence too, in the browsers that know ::details-content.
addEventListener("beforeprint", () => {
  const folded = all(document, ".evidence .more:not([open])");
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)), { once: true });
});

let typing;
document.addEventListener("input", ({ target }) => {
  const finder = target.closest(".finder");
  if (!finder) return;
  clearTimeout(typing);
  typing = setTimeout(search, 150, finder);
});

const actions = {
  widen(button) {
    const entry = button.closest(".entry");
    entry.classList.remove("narrowed");
    entry.querySelector("summary").focus();
  },
  async copy(button, status) {
    await settled();
    const markdown = button.closest(".brief").querySelector("pre");
    try {
      await navigator.clipboard.writeText(markdown.textContent);
      status.textContent = "Copied.";
    } catch {
      unfold(markdown);
      getSelection().selectAllChildren(markdown);
      // A page that is served without TLS has no navigator.clipboard.
      status.textContent = document.execCommand("copy") ? "Copied." : "Copy the text that is selected below.";
    }
  },
  async print(button) {
    await settled();
    const sheet = button.closest(".brief").querySelector(".sheet").cloneNode(true);
    sheet.classList.add("alone");
    document.querySelector(".alone")?.remove();
    document.body.append(sheet);
    addEventListener("afterprint", () => sheet.remove(), { once: true });
    window.print();
  },
};

document.addEventListener("click", async ({ target }) => {
  const anchor = target.closest("a[href^='#']")?.hash.slice(1);
  const entry = document.getElementById(anchor?.split("-")[0]); // a story quotes threads that are still waiting
  if (entry?.matches(".entry")) inflate(entry);
  const reply = document.getElementById(anchor);
  if (reply) unfold(reply);
  const button = target.closest(".action[data-do]");
  const status = button?.parentElement.querySelector("[role=status]");
  try {
    await actions[button?.dataset.do]?.(button, status);
  } catch (failure) {
    status.textContent = failure.advice ?? "The brief is not up to date.";
  }
});
