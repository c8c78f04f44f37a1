// Keeps the ticked parts in the list's address and links, so that sorting and paging keep them.
(() => {
  const form = document.getElementById("browse");
  const filters = document.getElementById("filters");
  const withTicks = (address) => {
    const query = new URL(address).searchParams;
    query.delete("part");
    for (const slug of new FormData(form).getAll("part")) query.append("part", slug);
    return `?${query}`;
  };
  form.addEventListener("change", ({ target }) => {
    if (target.name !== "part") return;
    history.replaceState(history.state, "", withTicks(location.href));
    for (const link of form.querySelectorAll("a[href^='?']")) {
      link.setAttribute("href", withTicks(link.href));
    }
    // The answer that is on its way does not know of this tick.
    if (filters.matches(".htmx-request")) htmx.trigger(filters, "ticked");
  });
})();
