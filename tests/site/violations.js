// What axe finds in the article. It takes most of its time over contrast, so it measures each look
// of text until one element with that look has passed.
async (options) => {
  const SHOWN = ["color", "background", "opacity", "filter", "font-size", "font-weight", "text-shadow"];
  const looks = new Map([[null, 0]]);
  const numbers = new Map();

  /** A number that two elements share if they and all their ancestors are alike in kind and style. */
  function lookOf(element) {
    if (!looks.has(element)) {
      const style = getComputedStyle(element);
      // What is drawn, or out of the flow, may lie on anything. So it shares with no other.
      const isLoose = element instanceof SVGElement || /absolute|fixed|sticky/.test(style.position);
      const kind = [lookOf(element.parentElement), element.tagName, element.className];
      const key = isLoose ? element : [...kind, ...SHOWN.map((name) => style.getPropertyValue(name))].join("|");
      if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
      looks.set(element, numbers.get(key));
    }
    return looks.get(element);
  }

  const check = axe._audit.checks["color-contrast"];
  const { evaluate } = check;
  const passed = new Set();
  check.evaluate = function (element, ...rest) {
    if (passed.has(lookOf(element))) return true;
    // Hidden text also passes, but with no ratio.
    let ratio;
    const data = (found) => {
      ratio = found.contrastRatio;
      this.data(found);
    };
    const result = evaluate.call({ ...this, data }, element, ...rest);
    if (result && ratio) passed.add(lookOf(element));
    return result;
  };
  try {
    return (await axe.run("article.bd-article", options)).violations;
  } finally {
    check.evaluate = evaluate;
  }
};
