// Teaching a model from the desk's labels, and labelling a random sample.
const spellScores = ({ accuracy, macro_f1 }) => `${Math.round(100 * accuracy)}% right, macro-F1 ${macro_f1.toFixed(2)}`;

async function teachModel(form) {
  if (form.ariaBusy) return;
  try {
    await settled();
    const { labels, before, after, forgets, model } = JSON.parse(await callSlowly(form, "v1/teach", { method: "POST" }));
    const status = form.querySelector("[role=status]");
    status.textContent = `On ${labels} held-out labels, the current model has ${spellScores(before)}, and the new one ${spellScores(after)}. `;
    if (forgets) status.append("But the new one misreads plain replies that the first model gets right, so it is not offered. Confirm right guesses too, and try again.");
    else if (!model) status.append("That is no better, so nothing changes.");
    else status.append(make("button", { className: "action", id: "use-model", type: "button", textContent: "Use the new model", onclick: () => useModel(model) }));
  } catch (failure) {
    fail(form, failure);
  }
}

async function useModel(model) {
  try {
    await call("v1/model", asJSON({ model }));
    location.reload();
  } catch (failure) {
    fail(byID("teach"), failure);
  }
}

async function labelSample(form, stance) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const [thread_id, id] = [form.dataset.thread, form.dataset.id].map(decodeURIComponent);
  try {
    await call("v1/sample", asJSON({ thread_id, id, stance }));
    location.replace(location.pathname);
  } catch (failure) {
    form.ariaBusy = null;
    fail(form, failure);
  }
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.id !== "teach" && form.id !== "sample") return;
  event.preventDefault();
  if (form.id === "teach") teachModel(form);
  else labelSample(form, submitter.value);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-use]")) useModel(target.dataset.use);
});

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const digit = event.code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1];
  byID("sample")?.querySelectorAll("button")[digit - 1]?.click();
});
