// Behaviour shared by every page. Each page also works without it.
(() => {
  const toast = document.getElementById("request-failed");
  let failed = {};
  const tell = (reason, { xhr, requestConfig: { elt, verb } }) => {
    const saving = verb !== "get" && !elt.matches("[data-saves-nothing]");
    // News of a lost change matters more than that of a lost answer.
    if (!toast.hidden && failed.saving && !saving) return;
    failed = { elt, saving };
    const texts = toast.dataset;
    const known = reason in texts ? reason : "other";
    // When the server turns slow work away, it says why.
    const said = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")
      && xhr.getResponseHeader("Retry-After") && xhr.responseText;
    toast.querySelector("span").textContent = said || (saving && texts[`${known}Saving`]) || texts[known];
    // Nothing outside a modal dialog can be clicked or read aloud.
    (document.querySelector("dialog[open]") ?? document.body).append(toast);
    toast.hidden = false;
    toast.scrollIntoView({ block: "nearest" });
  };
  toast.querySelector("button").addEventListener("click", () => { toast.hidden = true; });
  document.addEventListener("close", () => document.body.append(toast), { capture: true });
  document.addEventListener("htmx:sendError", ({ detail }) => tell("offline", detail));
  document.addEventListener("htmx:timeout", ({ detail }) => tell("offline", detail));
  document.addEventListener("htmx:responseError", ({ detail }) => tell(detail.xhr.status, detail));
  // A form sends all its fields each time, so its next request makes up for the one that failed.
  document.addEventListener("htmx:beforeRequest", ({ target }) => {
    if (target === failed.elt && (!failed.saving || target.matches("form"))) toast.hidden = true;
  });

  // Back can revive a page from memory, whatever its headers say, with a verdict that no longer
  // holds. It is loaded afresh, and a pasted list is carried over.
  const pasted = document.querySelector(".paste-form textarea");
  window.addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    document.body.hidden = true;
    if (pasted) history.replaceState({ pasted: pasted.value }, "");
    location.reload();
  });
  if (pasted && history.state?.pasted) {
    pasted.value = history.state.pasted;
    history.replaceState(null, "");
  }

  document.documentElement.classList.add("js");
  if (window.matchMedia("(max-width: 60rem)").matches) {
    for (const details of document.querySelectorAll("[data-fold-when-narrow]")) details.open = false;
  }

  // A double click sends a form once. Scripts that send a form themselves have their own rules.
  const REPEAT_WITHIN_MS = 5000;
  let sent = {};
  window.addEventListener("submit", (event) => {
    const { target: form, submitter, timeStamp } = event;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    const values = String(new URLSearchParams(new FormData(form)));
    const same = form === sent.form && submitter === sent.submitter && values === sent.values;
    if (same && timeStamp - sent.timeStamp < REPEAT_WITHIN_MS) event.preventDefault();
    else sent = { form, submitter, values, timeStamp };
  });

  const copyStatus = document.getElementById("copy-status");
  let copyTimer;
  const copyFor = async (button) => {
    const source = document.getElementById(button.dataset.copy);
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    clearTimeout(copyTimer);
    copyStatus.textContent = "";
    button.after(copyStatus);
    let done = true;
    try {
      await navigator.clipboard.writeText(source.value ?? source.textContent);
    } catch {
      // A site on plain HTTP has no clipboard API.
      done = document.execCommand("copy");
    }
    copyStatus.textContent = done ? copyStatus.dataset.done : copyStatus.dataset.failed;
    if (done) copyTimer = setTimeout(() => { copyStatus.textContent = ""; }, 4000);
  };

  const closeMenus = (except) => {
    for (const menu of document.querySelectorAll("details.menu[open]")) {
      if (!menu.contains(except)) menu.open = false;
    }
  };
  document.addEventListener("click", (event) => {
    closeMenus(event.target);
    if (event.target.closest("[data-print]")) window.print();
    const copy = event.target.closest("[data-copy]");
    if (copy) copyFor(copy);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.target.closest("details.menu[open]")?.querySelector("summary").focus();
    closeMenus(null);
  });
})();
