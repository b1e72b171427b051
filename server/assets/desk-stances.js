
// Correcting stances, on a case's page and on Teach.
const undoable = []; // the corrections made on this page, each as the change that takes it back

function showUndo() {
  Object.assign(byID("undo"), { hidden: undoable.length === 0, title: undoable.at(-1)?.what ?? "" });
}

function forgetCorrections() {
  undoable.length = 0;
  showUndo();
}

// nameOf quotes the start of a post, isolated from our own words.
function nameOf(judge) {
  const words = [...judge.closest(".post").querySelector(".words").textContent.trim().replace(/\s+/g, " ")];
  return `“\u2068${words.slice(0, 40).join("")}${words.length > 40 ? "…" : ""}\u2069”`;
}

function setStance(button) {
  const judge = button.parentElement;
  const [post, stance, name] = [decodeURIComponent(judge.dataset.post), button.value, nameOf(judge)];
  const saved = (changed) => {
    const was = judge.querySelector("[aria-pressed=true]")?.value ?? ""; // the page is not yet refreshed
    if (was !== stance) {
      const step = { held: caseOf(judge), seen: changed.version, part: "stance", body: { post, stance: was } };
      step.what = `undoing ${name}`;
      step.saved = (undone) => {
        if (undoable.includes(step)) undoable.splice(undoable.indexOf(step), 1);
        showUndo();
        return `Undone for ${name}.` + verdict(undone);
      };
      undoable.push(step);
      showUndo();
    }
    const { guess } = judge.dataset;
    if (!stance) return `${name} is ${guess} again, as the model read it.` + verdict(changed);
    return `Saved ${name} as ${stance}${stance === guess ? ", as the model read it" : `; the model read ${guess}`}.` + verdict(changed);
  };
  save(judge, { part: "stance", body: { post, stance }, what: stance ? `${name} as ${stance}` : `taking back ${name}`, saved });
}

// undo leaves a step in place until it has worked, so that another try is for the same correction.
function undo() {
  const work = async () => (undoable.length > 0 ? attempt(undoable.at(-1)) : "There is nothing to undo.");
  inTurn(work, undoable.at(-1)?.body.post);
}
byID("undo").onclick = undo;

document.addEventListener("click", ({ target }) => {
  if (target.matches(".judge button")) {
    target.focus(); // Safari does not
    setStance(target);
  } else if (!target.closest("a, button, summary") && getSelection().isCollapsed) {
    focusOn(target.closest(".post")?.querySelector(".judge"), { preventScroll: true });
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
