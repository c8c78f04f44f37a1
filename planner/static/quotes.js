// The quote editor, which saves each field as it is left.
(() => {
  // Clicking a button also ends a field's edit, so a save and a submission can cross. If the
  // submission wins, the save asks for a reload, which would cancel the way to the next page.
  let submitted = false;
  document.addEventListener("submit", () => { submitted = true; });
  document.addEventListener("change", () => { submitted = false; });
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (submitted && event.detail.xhr.getResponseHeader("HX-Refresh")) event.preventDefault();
  });

  // A date field changes with every digit of its year. It is saved once, when it is left.
  let typingDate = null;
  document.addEventListener("keydown", ({ target }) => {
    if (target.matches(".saves[type=date]")) typingDate ??= { field: target, changed: false };
  });
  document.addEventListener("change", (event) => {
    if (event.target !== typingDate?.field) return;
    typingDate.changed = true;
    event.stopPropagation();
  }, { capture: true });
  document.addEventListener("focusout", () => {
    const left = typingDate;
    typingDate = null;
    if (left?.changed) left.field.dispatchEvent(new Event("change", { bubbles: true }));
  });

  // "Saved" stands only while the server has everything that the fields hold.
  const status = document.getElementById("saved");
  let typedSinceSending = false;
  const withdrawSaved = () => {
    if (!status.querySelector(".error")) status.replaceChildren();
  };
  document.addEventListener("input", ({ target }) => {
    if (!target.matches(".saves")) return;
    typedSinceSending = true;
    withdrawSaved();
  });
  document.addEventListener("htmx:beforeRequest", ({ target }) => {
    if (!target.contains(status)) return;
    typedSinceSending = false;
    withdrawSaved();
  });
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (!target.contains(status)) return;
    if (!detail.successful) status.replaceChildren();
    else if (typedSinceSending) withdrawSaved();
  });
})();
