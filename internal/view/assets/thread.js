// The page reads whole without this script, which adds searching, copying and printing the brief.
// It listens on the document, so that a frame may replace any part of the page.
document.documentElement.classList.add("script");

const all = (root, selector) => [...root.querySelectorAll(selector)];

function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// Case, accents, and marks of direction make no difference to a search.
const searchable = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\u064b-\u065f\p{Cf}]/gu, "").toLowerCase();
const texts = new WeakMap();

function textOf(element) {
  if (!texts.has(element)) {
    const parts = element.matches(".post") ? all(element, ".words, .about b") : [element];
    texts.set(element, searchable(parts.map((part) => part.textContent).join(" ")));
  }
  return texts.get(element);
}

const mostOpened = 50;
const openBefore = new Map();

function search(finder) {
  const typed = finder.querySelector("input").value.trim();
  const words = searchable(typed).split(/\s+/).filter(Boolean);
  const matches = (element) => words.length > 0 && words.every((word) => textOf(element).includes(word));
  const entries = all(document, ".entry");
  let threads = 0;
  for (const entry of entries) {
    const posts = all(entry, ".post").filter((post) => post.classList.toggle("found", matches(post)));
    const found = posts.length > 0 || matches(entry.querySelector(".facts"));
    if (!openBefore.has(entry)) openBefore.set(entry, entry.open);
    entry.hidden = words.length > 0 && !found;
    entry.classList.toggle("narrowed", posts.length > 0);
    posts.forEach(unfold);
    if (posts.length > 0) entry.querySelector(".filters input")?.click();
    entry.open = words.length > 0 ? found && ++threads <= mostOpened : openBefore.get(entry);
  }
  if (words.length === 0) openBefore.clear();
  finder.querySelector("[role=status]").textContent = words.length === 0 ? ""
    : threads === 0 ? `No thread has “${typed}”.`
    : `“${typed}” is in ${threads} of ${entries.length} threads.${threads < entries.length ? " The others are left out." : ""}`;
}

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
  async copy(button) {
    const markdown = button.closest(".brief").querySelector("pre");
    const status = button.parentElement.querySelector("[role=status]");
    try {
      await navigator.clipboard.writeText(markdown.textContent);
      status.textContent = "Copied.";
    } catch {
      unfold(markdown);
      getSelection().selectAllChildren(markdown);
      status.textContent = "The browser did not let the page copy. The text is selected below.";
    }
  },
  print(button) {
    const sheet = button.closest(".brief").querySelector(".sheet").cloneNode(true);
    sheet.classList.add("alone");
    document.querySelector(".alone")?.remove();
    document.body.append(sheet);
    addEventListener("afterprint", () => sheet.remove(), { once: true });
    window.print();
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".action[data-do]");
  if (button) actions[button.dataset.do]?.(button);
  const reply = document.getElementById(target.closest("a[href^='#']")?.hash.slice(1));
  if (reply) unfold(reply);
});
