
// The tools of a case: its status, note, claim, news and link, and deleting it.
const verdict = ({ reading }) => (byID("case") && !reading.declined ? ` The verdict is ${reading.veracity}.` : "");
let noteSeen = null; // the version at which the user began to change the note
let noteKnown = byID("note")?.defaultValue; // the saved note that the user has had in view

function saveNote() {
  const box = byID("note");
  const [id, note, begun] = [caseOf(box).case, box.value, noteSeen];
  const subject = `${id} note`;
  inTurn(async () => {
    if (noteSeen === null) return "The note is saved.";
    try {
      const { version } = await put(id, "note", { version: versionFor(id, subject, begun), note });
      noteSaved(id, subject, version);
      [noteSeen, noteKnown] = [box.value === note ? null : version, note];
      return "The note is saved.";
    } catch (failure) {
      if (failure.status !== 409) return refuse(subject, `Not saved: the note. ${wordsOf(failure)}`, { "Try again": saveNote });
      const { version, reading } = JSON.parse(await call(`v1/cases/${id}`));
      const theirs = reading.note ?? "";
      if (!box.value.includes(theirs)) box.value = `${theirs}\n\n${box.value}`;
      noteSeen = version;
      const who = reading.note_by ? `by ${reading.note_by}` : "in another tab";
      refuse(subject, `Not saved: the note was changed ${who}. Both are now in the box; save again.`, { "Save both": saveNote });
    }
  });
}

function deleteCase(button) {
  const { case: id, version } = caseOf(button);
  const subject = `${id} delete`;
  changes.then(async () => {
    const seen = versionFor(id, subject, Number(version));
    try {
      await call(`v1/cases/${id}?version=${seen}`, { method: "DELETE" });
      noteSeen = null;
      location.replace(root);
    } catch (failure) {
      const conflict = failure.status === 409;
      const advice = conflict ? " Look at it as it is now, and close this if you still want to delete it." : "";
      inTurn(async () => refuse(subject, `Not deleted. ${wordsOf(failure)}${advice}`, {}, conflict ? seen : undefined));
    }
  });
}

// readAgain sends a form whose change needs the model, and tells what said makes of the answer.
async function readAgain(form, part, request, said) {
  if (form.ariaBusy) return;
  const { case: id, version } = caseOf(form);
  const subject = `${id} ${part}`;
  await changes;
  const seen = versionFor(id, subject, Number(version));
  try {
    const answer = JSON.parse(await callSlowly(form, `v1/cases/${id}/${part}`, request(seen)));
    noteSaved(id, subject, (answer.case ?? answer).version);
    inTurn(async () => said(answer));
  } catch (failure) {
    if (failure.status !== 409) return fail(form, failure);
    inTurn(async () => refuse(subject, `Not read again. ${wordsOf(failure)} Close this to try again.`, {}, seen));
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id === "refreshing") {
    readAgain(form, "refresh", () => ({ method: "POST" }), ({ change }) => change);
  } else if (form.closest("#restating")) {
    const claim = form.elements.claim.value;
    readAgain(form, "claim", (version) => asJSON({ version, claim }), (changed) => {
      forgetCorrections();
      return "Read again." + verdict(changed);
    });
  } else {
    return;
  }
  event.preventDefault();
});

// Leaving the box would save the note too, and the second save would hide what became of the first.
document.addEventListener("mousedown", (event) => {
  if (event.target.id === "save-note") event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  const { value } = target;
  if (target.id === "save-note") {
    saveNote();
  } else if (target.id === "delete") {
    deleteCase(target);
  } else if (target.id === "mark-read") {
    const { case: id, version } = caseOf(target);
    inTurn(() => put(id, "read", { version: Number(version) }).then(() => "Marked as read."));
  } else if (target.matches("#case-status button")) {
    const saved = () => `The status is ${value}.`;
    save(target, { part: "status", body: { status: value }, what: `the status ${value}`, saved });
  } else if (target.matches("#case-watch button")) {
    const saved = () => (value === "0" ? "It is no longer watched." : `It is fetched again every ${target.textContent}.`);
    save(target, { part: "watch", body: { minutes: Number(value) }, what: "how often it is fetched", saved });
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "note") noteSeen ??= Number(caseOf(target).version);
});
document.addEventListener("change", ({ target }) => {
  if (target.id === "note" && noteSeen !== null) saveNote();
});
document.addEventListener("refreshed", () => {
  const box = byID("note");
  if (!box || noteSeen !== null || box.defaultValue === noteKnown) return;
  box.value = noteKnown = box.defaultValue;
  byID("noting").open = true; // someone else has written it
});
