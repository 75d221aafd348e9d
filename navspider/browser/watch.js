// Runs before a page's own scripts. Tells whether the page is still at work, and asks its listing for more.
(() => {
  const LONGEST_TIMER_MS = 3000;
  // A timer that timers keep setting is an animation or a poll, and will never be done.
  const DEEPEST_TIMER = 2;
  const timers = new Set();
  const { setTimeout: set, clearTimeout: clear } = window;
  let depth = 0;
  window.setTimeout = (task, delay, ...rest) => {
    if (typeof task !== "function") return set(task, delay, ...rest);
    const own = depth + 1;
    const timer = set(() => {
      timers.delete(timer);
      depth = own;
      try { task.apply(window, rest); } finally { depth = 0; }
    }, delay);
    if (own <= DEEPEST_TIMER && !(delay > LONGEST_TIMER_MS)) timers.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => { timers.delete(timer); clear(timer); };

  const label = (node) => node.textContent.replace(/^[\s.…+]+|[\s.…+]+$/g, "").toLowerCase();
  const staysOnPage = (node) => node.tagName !== "A" || /^(#|javascript:|$)/.test(node.getAttribute("href") ?? "");
  const links = new Map();

  // Where a script wants to go becomes a link, for the crawl to follow or not.
  window.open = () => null;
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.destination.sameDocument) return;
    event.preventDefault();
    const href = event.destination.url;
    if (!event.formData) links.set(href, Object.assign(document.createElement("a"), { href }));
  });

  window.__navspider = {
    busy: () => timers.size > 0 || document.readyState !== "complete",
    // Only additions count, so that a clock or a carousel does not look like work.
    size: () => `${document.links.length} ${Math.round((document.body?.textContent.length ?? 0) / 20)}`,
    links: () => {
      for (const link of document.links) if (!links.has(link.href)) links.set(link.href, link.cloneNode(true));
      return links.size;
    },
    // A list that recycles its rows has dropped the links that were scrolled past: they go back in.
    html: () => {
      const shown = new Set([...document.links].map((link) => link.href));
      const copy = document.cloneNode(true);
      for (const [href, link] of links) if (!shown.has(href)) copy.body?.append(link);
      return `<!doctype html>${copy.documentElement.outerHTML}`;
    },
    askForMore: ({ sure, vague }) => {
      const controls = [...document.querySelectorAll("button, a, [role=button]")].filter(
        (node) => staysOnPage(node) && !node.disabled && node.checkVisibility()
          && !node.closest("header, footer, nav, aside, dialog, form[method=post i]"),
      );
      const named = (node) => /load[-_]?(more|next)/i.test(`${node.id} ${node.className}`);
      const control = controls.findLast((node) => named(node) || sure.some((start) => label(node).startsWith(start)))
        ?? controls.findLast((node) => vague.includes(label(node)));
      control?.click();
      // Up first: a page that is already at its end would hear of no scrolling.
      scrollTo(0, 0);
      return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => {
        [...document.links].findLast((link) => !link.closest("header, footer, nav, aside"))?.scrollIntoView();
        requestAnimationFrame(() => requestAnimationFrame(() => {
          scrollTo(0, document.documentElement.scrollHeight);
          dispatchEvent(new Event("scroll"));
          done();
        }));
      })));
    },
  };
})();
