// Three quarters of a chapter's elements are pieces of formulas and of coloured code, and the time
// of axe grows faster than their number. `thinOnly` swaps them for stand-ins that look the same to
// its rules, and swaps the others back.
() => {
  const all = (selector) => [...document.querySelectorAll(`article ${selector}`)];

  /** A change of an element's content and style, as a function that makes it and gives its undoing. */
  const swap = (element, nodes, style = {}) => () => {
    const content = [...element.childNodes];
    element.replaceChildren(...nodes);
    Object.assign(element.style, style);
    return () => {
      element.replaceChildren(...content);
      for (const name in style) element.style[name] = "";
    };
  };

  // MathJax draws with empty elements, which are hidden from screen readers. A box of the same size
  // stands for them.
  function box(drawing) {
    const { width, height, fontSize } = getComputedStyle(drawing);
    const inEms = (length) => `${parseFloat(length) / parseFloat(fontSize)}em`;
    return swap(drawing, [], { width: inEms(width), height: inEms(height) });
  }

  // Beside the drawing is a MathML copy for screen readers. No rule is about MathML's own elements.
  // Its text stands for it where that may be the name of something, and elsewhere it is left out.
  const PLAIN_MATHML = "mjx-assistive-mml:not(:has([id], [role], [href], [tabindex]))";
  const NAMED = "a, button, summary, label, legend, table, dl, h1, h2, h3, h4, h5, h6";
  const text = (copy) => swap(copy, copy.closest(NAMED) ? [copy.textContent] : []);

  // In one block of code, the words of one class have one colour on one ground. The first of them
  // keeps its colour, and the rest become plain text. Axe passes over punctuation and single
  // characters, so those are kinds of their own.
  function oneOfEachColour(block) {
    const seen = new Set();
    const isRepeat = (node) => {
      if (node.nodeName !== "SPAN" || node.children.length || node.attributes.length > 1) return false;
      const word = node.textContent.trim();
      const kind = [node.cloneNode().outerHTML, /[a-z0-9]/i.test(word), Math.min(word.length, 2)].join();
      return seen.has(kind) || !seen.add(kind);
    };
    const copy = block.cloneNode(true);
    for (const node of [...copy.childNodes].filter(isRepeat)) node.replaceWith(node.textContent);
    copy.normalize();
    return swap(block, [...copy.childNodes]);
  }

  const swaps = {
    formulas: () => [...all("mjx-math").map(box), ...all(PLAIN_MATHML).map(text)],
    code: () => all(".highlight > pre").map(oneOfEachColour),
  };
  const undoings = new Map();

  window.thinOnly = (parts) => {
    for (const [part, undo] of undoings) {
      if (parts.includes(part)) continue;
      for (const step of undo) step();
      undoings.delete(part);
    }
    // Everything is measured before anything changes, which saves laying the page out each time.
    const plans = parts.filter((part) => !undoings.has(part)).map((part) => [part, swaps[part]()]);
    for (const [part, plan] of plans) undoings.set(part, plan.map((step) => step()));
  };
};
