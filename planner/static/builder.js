// Makes the builder instant. Every link and form here also works without it.
(() => {
  const byId = (id) => document.getElementById(id);
  const builder = byId("builder");
  const dialog = byId("dialog");
  const dialogBody = byId("dialog-body");
  // Tells the server that a click which overtook an answer came from this tab, not another.
  const tab = crypto.getRandomValues(new Uint32Array(4)).join("").slice(0, 32);

  // Requests go one at a time, in the order of the clicks. They leave from an element that no
  // answer replaces, because htmx drops a queued request whose button has left the page.
  const queue = byId("edit-queue");
  const send = (verb, url, options = {}) =>
    htmx.ajax(verb, url, { source: queue, ...options }).catch(() => {});
  let unanswered = 0;
  const post = (url, values) => {
    values.set("tab", tab);
    unanswered += 1;
    byId("request-failed").hidden = true;
    send("post", url, { values: Object.fromEntries(values) });
  };

  // Leaving the page would drop the edits that are still queued, so a link waits for them.
  let destination = null;
  builder.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']:not([data-dialog])");
    if (!link || !unanswered || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    destination = link.href;
  });
  queue.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.requestConfig.verb !== "post") return;
    unanswered -= 1;
    if (!detail.successful) destination = null;
    if (unanswered || !destination) return;
    location.assign(destination);
    destination = null;
  });

  // Where focus goes after the page is redrawn: the first of these ids that can take it.
  let focusIds = [];
  const rememberFocus = (control) => {
    if (!dialog.contains(control)) focusIds = [control.id, control.dataset.focus, "verdict"];
  };
  const restoreFocus = () => {
    for (const id of focusIds) {
      const element = byId(id);
      element?.focus({ preventScroll: true });
      if (element && document.activeElement === element) return;
    }
  };
  const closeMenuOf = (control) => control.closest("details.menu")?.removeAttribute("open");

  document.addEventListener("submit", (event) => {
    const { target: form, submitter: button } = event;
    if (!form.matches("[data-edit]")) return;
    event.preventDefault();
    const once = dialog.contains(form) ? form : button.closest("[data-once]");
    if (once?.hasAttribute("data-sent")) return;
    once?.setAttribute("data-sent", "");
    rememberFocus(button);
    closeMenuOf(button);
    const url = button.getAttribute("formaction") ?? form.getAttribute("action");
    post(url, new FormData(form, button));
  });
  queue.addEventListener("htmx:afterRequest", (event) => {
    for (const link of document.querySelectorAll("[data-dialog][aria-busy]")) {
      link.removeAttribute("aria-busy");
    }
    if (event.detail.successful) return;
    byId("builder-status").replaceChildren();
    dialogBody.querySelector(".refusal")?.remove();
    allowSendingAgain();
  });
  const allowSendingAgain = () => {
    for (const sent of document.querySelectorAll("[data-sent]")) sent.removeAttribute("data-sent");
  };

  // An edit that is refused outright is answered with the builder. A dialog that may hold typing
  // stays open above it, shows the reason, and can be sent again for the version now shown.
  const FIELDS = "input:not([type=hidden]), select, textarea";
  const keepRefusedDialog = () => {
    const reasons = [...byId("messages").querySelectorAll(".error")];
    if (!dialog.open || !reasons.length || !dialogBody.querySelector(FIELDS)) return false;
    dialogBody.querySelector(".refusal")?.remove();
    const refusal = Object.assign(document.createElement("div"), { className: "refusal" });
    refusal.setAttribute("role", "alert");
    refusal.append(...reasons);
    dialogBody.querySelector(".dialog-head").after(refusal);
    dialog.scrollTop = 0;
    for (const version of dialogBody.querySelectorAll("[name=version]")) {
      version.value = byId("edit").dataset.version;
    }
    allowSendingAgain();
    return true;
  };

  // The field that a link is about, which takes the focus when its dialog opens.
  let firstField;
  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-close]")) dialog.close();
    const link = event.target.closest("a[data-dialog]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.hasAttribute("aria-busy")) return;
    link.setAttribute("aria-busy", "true");
    rememberFocus(link);
    firstField = link.dataset.field;
    closeMenuOf(link);
    send("get", link.getAttribute("href"));
  });
  dialog.addEventListener("pointerdown", (event) => {
    if (event.target === dialog) dialog.close();
  });
  dialog.addEventListener("close", () => {
    if (!dialog.open && !builder.contains(document.activeElement)) restoreFocus();
  });
  queue.addEventListener("builder-stale", () =>
    send("get", builder.dataset.url, { select: "#builder > *" }),
  );

  // Replacing a button between its press and its release would swallow the click, so answers
  // wait for the release.
  let pressed = false;
  const waiting = [];
  const flush = () => waiting.splice(0).forEach((swap) => swap());
  let releasing;
  const release = () => {
    clearTimeout(releasing);
    releasing = setTimeout(() => { pressed = false; flush(); });
  };
  document.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.target.closest("#builder, #picker-results")) return;
    clearTimeout(releasing);
    pressed = true;
  });
  for (const name of ["pointerup", "pointercancel", "contextmenu"]) {
    document.addEventListener(name, release);
  }
  window.addEventListener("blur", release);

  // A redraw keeps what is unfolded, and what has been typed for a question that is still asked.
  let unfolded = [];
  let asked = {};
  const question = () => {
    const fields = builder.querySelector(".question-fields");
    return { fields, markup: fields && fields.closest("form").dataset.question + fields.innerHTML };
  };
  const rememberState = () => {
    unfolded = [...builder.querySelectorAll("details[open][id]")].map((fold) => fold.id);
    asked = { ...question(), focused: document.activeElement };
  };
  const restoreAnswer = () => {
    const { fields, markup } = question();
    if (!fields || markup !== asked.markup) return;
    fields.replaceWith(asked.fields);
    if (asked.fields.contains(asked.focused)) asked.focused.focus({ preventScroll: true });
  };
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const holdsButtons = builder.contains(detail.target) || detail.target.id === "picker-results";
    if (!detail.shouldSwap || !holdsButtons) return;
    if (!pressed) return rememberState();
    detail.shouldSwap = false;
    waiting.push(() => {
      rememberState();
      const how = { swapStyle: "innerHTML", swapDelay: 0, settleDelay: 0 };
      const options = { eventInfo: detail, select: detail.select };
      htmx.swap(detail.target, detail.serverResponse, how, options);
    });
  });
  document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
    if (target === dialogBody) {
      if (!dialog.open) dialog.showModal();
      const first = ["[aria-invalid]", firstField && `[name=${firstField}]`, FIELDS, ".primary"]
        .map((selector) => selector && dialogBody.querySelector(selector))
        .find(Boolean);
      first?.focus();
      first?.select?.();
    } else if (target === builder) {
      for (const id of unfolded) byId(id)?.setAttribute("open", "");
      restoreAnswer();
      if (detail.pathInfo.requestPath === builder.dataset.url || keepRefusedDialog()) return;
      dialog.close();
      if (!builder.contains(document.activeElement)) restoreFocus();
      // The next question may be shorter than the one just answered, and start out of view.
      if (focusIds.includes("questions")) showStartOf(byId("questions") ?? builder);
    } else if (target.id === "problems") {
      for (const id of unfolded) byId(id)?.setAttribute("open", "");
    }
  });
  const showStartOf = (element) => {
    if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
  };

  // If the fixes do not come, as when another tab has moved on, offer the link that asks again.
  builder.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    const pending = byId("fixes-pending");
    if (target.id !== "problems" || !pending || detail.xhr.status === 200 || unanswered) return;
    pending.removeAttribute("id");
    pending.replaceChildren(pending.querySelector("a"));
    pending.firstChild.className = "";
  });

  // Further rows of a picker arrive at its end; those that fit join the others that do.
  dialog.addEventListener("htmx:afterSwap", () => {
    byId("fitting")?.append(...dialog.querySelectorAll("#others .fits"));
  });
  dialog.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target.id === "picker-results" && !pressed) dialog.scrollTop = 0;
  });

  // An outlet from the list fills in its figures, and typing one's own clears the choice.
  dialog.addEventListener("input", ({ target }) => {
    const { outlet, volts, amps } = target.form?.elements ?? {};
    if (!outlet) return;
    if (target === outlet && outlet.value) [volts.value, amps.value] = outlet.value.split(" ");
    if (target === volts || target === amps) outlet.value = "";
  });

  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || dialog.open) return;
    // In a box that takes text, the keys undo the typing.
    if (event.target.matches("textarea, input:not([type=checkbox], [type=radio])")) return;
    event.preventDefault();
    byId(event.shiftKey ? "redo" : "undo").click();
  });
})();
