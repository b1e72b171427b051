
// Choosing a table's columns. The menus are part of the form, so they are in view for as long as they apply.
let choosing = 0; // counts the requests, so that a late answer replaces no newer one
let turning = null; // the menu that the user is changing, and what all menus were before that
const menusOf = (chooser) => [...chooser.querySelectorAll("select")];

function forgetColumns() {
  choosing++;
  turning = null;
  byID("chooser").replaceChildren();
}

// showColumns has the server draw the table, and the tree that the menus now give.
async function showColumns() {
  const [request, chooser] = [++choosing, byID("chooser")];
  try {
    const fresh = parse(await call("columns", post(await sendable()))).getElementById("chooser");
    if (request !== choosing) return;
    const values = menusOf(fresh).map((menu) => menu.value);
    patch(chooser, fresh);
    menusOf(chooser).forEach((menu, place) => (menu.value = values[place]));
    if (turning) sender.querySelector(".failure").replaceChildren();
  } catch (failure) {
    if (request !== choosing) return;
    for (const outcome of chooser.querySelectorAll(".outline, [role=status]")) outcome.replaceChildren();
    fail(sender, failure);
  }
}

byID("choose-columns")?.addEventListener("click", showColumns);

// A menu takes its field from any other. The keyboard passes fields on its way, and those go back where they were.
byID("chooser")?.addEventListener("change", ({ target }) => {
  const menus = menusOf(byID("chooser"));
  const fieldOf = (menu) => menu.selectedOptions[0].dataset.field;
  if (turning?.menu !== target) turning = { menu: target, before: menus.map((menu) => menu.value) };
  menus.forEach((other, place) => {
    if (other === target) return;
    other.value = turning.before[place];
    if (fieldOf(other) === fieldOf(target)) other.value = "";
  });
  showColumns();
});
