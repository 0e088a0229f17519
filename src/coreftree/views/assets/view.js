// Brings each view on the page to life, once. Text from the document is only ever set as text.
(() => {
  const COLOURS = 10; // as in view.css
  const ROW = 28; // pixels, as in view.css
  const TREE_ROWS = 40;
  const LISTED_CHAINS = 200;

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    node.className = className;
    node.append(...children);
    return node;
  }

  function shape(tag, attributes) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  }

  function button(className, action, ...children) {
    const node = element("button", `ct-row ${className}`, ...children);
    node.type = "button";
    node.addEventListener("click", action);
    return node;
  }

  const label = (text) => element("span", "ct-label", element("bdi", "", text));
  // Each quotation is isolated, or two in a right-to-left script would swap places.
  const sentence = (text) =>
    element("span", "ct-label", ...text.split(/("[^"]*")/).map((piece, k) => (k % 2 ? element("bdi", "", piece) : piece)));
  const figure = (text) => element("span", "ct-figure", text);
  const note = (text) => element("div", "ct-row ct-note", text);
  const heading = (text) => element("div", "ct-heading", text);
  const percent = (probability) => (probability === null ? "" : `${Math.round(100 * probability)}%`);
  const colour = (chain) => `ct-c${chain % COLOURS}`;

  function bar(probability) {
    if (probability === null) return "";
    const filled = element("span", "");
    filled.style.width = percent(probability);
    return element("span", "ct-bar", filled);
  }

  class View {
    constructor(root) {
      this.data = JSON.parse(root.querySelector(".ct-data").textContent);
      this.text = root.querySelector(".ct-text");
      this.panel = root.querySelector(".ct-panel");
      this.marked = {};
      this.chosen = null;
      this.spans = this.data.mentions.map(() => []); // a split mention has several
      this.order = [];
      for (const span of this.text.querySelectorAll(".ct-m")) {
        const mention = Number(span.dataset.m);
        if (this.spans[mention].push(span) === 1) this.order.push(mention);
      }
      if (!this.order.length) return;
      this.listen(root);
      this.makeTabStop(this.order[0]);
      this.panel.hidden = false;
      this.showChains(LISTED_CHAINS);
    }

    listen(root) {
      const mentionAt = (event) => {
        const span = event.target.closest(".ct-m");
        return span ? Number(span.dataset.m) : null;
      };
      const light = (event) => {
        const mention = mentionAt(event);
        this.light(mention === null ? null : this.chainOf(mention));
      };
      this.text.addEventListener("mouseover", light);
      this.text.addEventListener("focusin", light);
      this.text.addEventListener("mouseleave", () => this.light(null));
      this.text.addEventListener("focusout", () => this.light(null));
      this.text.addEventListener("click", (event) => this.choose(mentionAt(event)));
      root.addEventListener("keydown", (event) => {
        if (event.altKey || event.ctrlKey || event.metaKey || !this.press(event.key, mentionAt(event))) return;
        event.preventDefault();
        event.stopPropagation(); // a notebook has its own uses for these keys
      });
    }

    press(key, mention) {
      if (key === "Escape" && this.chosen !== null) {
        this.focus(this.chosen);
        this.choose(null);
      } else if (mention === null) {
        return false;
      } else if (key === "Enter" || key === " ") {
        this.choose(mention);
      } else if (key === "ArrowRight" || key === "ArrowLeft") {
        this.focus(this.order[this.order.indexOf(mention) + (key === "ArrowRight" ? 1 : -1)] ?? mention);
      } else if (key === "ArrowDown" || key === "ArrowUp") {
        const next = mention + (key === "ArrowDown" ? 1 : -1);
        if (this.members(this.chainOf(mention)).includes(next)) this.focus(next);
      } else {
        return false;
      }
      return true;
    }

    chainOf(mention) {
      return this.spans[mention][0].dataset.n - 1;
    }

    members(chain) {
      const [first, size] = this.data.chains[chain];
      return Array.from({ length: size }, (_, index) => first + index);
    }

    // The text is one stop for the Tab key, however many mentions it has.
    makeTabStop(mention) {
      if (this.tabStop) this.tabStop.tabIndex = -1;
      this.tabStop = this.spans[mention][0];
      this.tabStop.tabIndex = 0;
      this.tabStop.setAttribute("role", "button");
    }

    focus(mention) {
      this.makeTabStop(mention);
      this.tabStop.focus();
    }

    mark(className, mentions) {
      for (const span of this.marked[className] ?? []) span.classList.remove(className);
      this.marked[className] = mentions.flatMap((mention) => this.spans[mention]);
      for (const span of this.marked[className]) span.classList.add(className);
    }

    light(chain) {
      if (chain !== this.lit) this.mark("ct-lit", chain === null ? [] : this.members(chain));
      this.lit = chain;
    }

    choose(mention) {
      this.chosen = mention;
      const antecedent = mention === null ? null : this.data.mentions[mention][2];
      this.mark("ct-open", mention === null ? [] : this.members(this.chainOf(mention)));
      this.mark("ct-chosen", mention === null ? [] : [mention]);
      this.mark("ct-antecedent", antecedent === null ? [] : [antecedent]);
      if (mention === null) return this.showChains(LISTED_CHAINS);
      this.makeTabStop(mention);
      this.showMention(mention);
    }

    // Choose from the panel, which is then redrawn: the keyboard must not lose its place.
    visit(mention) {
      this.light(null);
      this.choose(mention);
      this.spans[mention][0].scrollIntoView({ block: "nearest" });
      this.panel.querySelector(".ct-tree [aria-current]").focus({ preventScroll: true });
    }

    chainRow(chain) {
      const [, size, main] = this.data.chains[chain];
      const badge = element("span", "ct-badge", chain + 1);
      const [name, type] = this.data.entities[chain] ?? [];
      const cells = [badge, label(name ?? this.data.mentions[main][0]), element("span", "ct-note", type ?? ""), figure(`×${size}`)];
      const row = button(colour(chain), () => this.visit(main), ...cells);
      for (const type of ["mouseenter", "focus"]) row.addEventListener(type, () => this.light(chain));
      for (const type of ["mouseleave", "blur"]) row.addEventListener(type, () => this.light(null));
      return row;
    }

    showChains(count) {
      const { chains } = this.data;
      const largest = [...chains.keys()].sort((a, b) => chains[b][1] - chains[a][1]).slice(0, count);
      const list = element("div", "ct-chains");
      for (const chain of largest) list.append(this.chainRow(chain));
      if (chains.length > count) {
        list.append(button("ct-back", () => this.showChains(5 * count), `Show more of the ${chains.length} chains`));
      }
      const help = note("Click a mention to see its links. Keys: ← → next mention, ↑ ↓ along a chain, Enter, Esc.");
      this.panel.replaceChildren(heading("Chains"), list, help);
    }

    showMention(mention) {
      const chain = this.chainOf(mention);
      const back = button("ct-back", () => this.press("Escape", null), "‹ All chains");
      const parts = [back, this.chainRow(chain), ...this.explanation(mention), ...this.tree(chain, mention)];
      this.panel.replaceChildren(element("div", colour(chain), ...parts));
      this.panel.scrollTop = 0;
    }

    // Mentions in text order with an arc from each to its antecedent, since indenting a long chain would not fit.
    tree(chain, chosen) {
      const members = this.members(chain);
      const from = Math.max(0, Math.min(members.indexOf(chosen) - TREE_ROWS / 2, members.length - TREE_ROWS));
      const shown = members.slice(from, from + TREE_ROWS);
      const drawing = shape("svg", { width: 72, height: ROW * shown.length, "aria-hidden": true });
      const tree = element("div", "ct-tree");
      const height = (mention) => ROW * (mention - shown[0] + 0.5);
      for (const mention of shown) {
        const [text, confidence, antecedent] = this.data.mentions[mention];
        const row = button("", () => this.visit(mention), label(text), figure(percent(confidence)));
        if (mention === chosen) row.setAttribute("aria-current", "true");
        if (antecedent !== null) {
          row.title = `Refers to “${this.data.mentions[antecedent][0]}”`;
          const bend = 64 - Math.min(80, 20 * Math.sqrt(Math.abs(mention - antecedent)));
          const [start, end] = [height(mention), Math.max(-ROW * TREE_ROWS, height(antecedent))];
          const d = `M64 ${start}C${bend} ${start} ${bend} ${end} 64 ${end}`;
          drawing.append(shape("path", { d, class: mention === chosen ? "ct-chosen" : "" }));
        }
        drawing.append(shape("circle", { cx: 64, cy: height(mention), r: antecedent === null ? 4.5 : 3 }));
        tree.append(row);
      }
      tree.append(drawing);
      const title = drawing.querySelector("path") ? "Tree" : "Mentions";
      const part = shown.length < members.length ? `, ${from + 1} to ${from + shown.length} of ${members.length}` : "";
      return [heading(title + part), tree];
    }

    explanation(mention) {
      const { explanations, limit, mentions } = this.data;
      if (!explanations) return [];
      if (!explanations[mention]) return [note(`Only the first ${limit} mentions are explained on this page.`)];
      const { options, reasons, rule } = explanations[mention];
      const choices = options.map(([text, probability, antecedent], rank) => {
        const cells = [label(text ?? "(a new entity)"), figure(percent(probability)), bar(probability)];
        const row = antecedent === null ? element("div", "ct-row", ...cells) : button("", () => this.visit(antecedent), ...cells);
        if (rank === 0) row.setAttribute("aria-current", "true");
        return row;
      });
      const evidence = reasons.map(([text, weight, template]) => {
        const signed = weight === null ? "" : `${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(Math.abs(weight) < 10 ? 2 : 0)}`;
        const row = element("div", `ct-row ct-reason ${weight < 0 ? "ct-c6" : "ct-c2"}`, figure(signed), sentence(text));
        row.title = template;
        return row;
      });
      if (rule) evidence.unshift(element("div", "ct-row ct-reason", sentence(rule)));
      const title = element("div", "ct-heading", "What “", element("bdi", "", mentions[mention][0]), "” refers to");
      const rival = options[1]?.[0] ? ["“", element("bdi", "", options[1][0]), "”"] : ["a new entity"];
      const why = element("div", "ct-heading", "Why", ...(options[1] ? [", rather than ", ...rival] : []));
      return [title, element("div", "ct-options", ...choices), ...(evidence.length ? [why, ...evidence] : [])];
    }
  }

  function start() {
    for (const root of document.querySelectorAll("section.coreftree")) root.coreftreeView ??= new View(root);
  }

  start();
  setTimeout(start); // some notebooks run a cell's script before they attach its output
})();
