// Keeps the metrics in step with the charts, and dims the texts that wait for Python.

class LiveMetrics {
  // A chart renders after the move, and Python's response to an earlier move may arrive during a later one.
  observer = new MutationObserver(() => this.render());

  constructor(root) {
    this.root = root;
  }

  // `pendingIndices` has the slider position, by name, of each value that Python has not yet applied.
  update(metrics, pendingIndices) {
    Object.assign(this, { metrics, pendingIndices, figure: this.root.closest(".st-key-figure") });
    this.isPending = Object.keys(pendingIndices).length > 0;
    document.body.classList.toggle("is-pending", this.isPending);
    const observed = metrics.some(({ mark }) => mark) ? this.figure : this.root.closest(".st-key-footer");
    this.observer.disconnect();
    if (observed && this.isPending) this.observer.observe(observed, { subtree: true, childList: true, characterData: true });
    this.render();
  }

  // Returns a metric's text at the controls' values, or a nullish value if only Python can compute it.
  getLiveText({ text, frames, mark }) {
    if (mark && this.isPending) return this.figure.querySelector(`.${mark}_marks text`)?.textContent;
    const pendingNames = Object.keys(frames).filter((name) => name in this.pendingIndices);
    if (pendingNames.length !== 1) return pendingNames.length ? null : text;
    return frames[pendingNames[0]][this.pendingIndices[pendingNames[0]]];
  }

  render() {
    this.figure?.querySelectorAll(".st-key-footer :--metric-value p").forEach((paragraph, i) => {
      const [node, sibling] = paragraph.childNodes;
      if (!this.metrics[i] || sibling || node?.nodeType !== Node.TEXT_NODE) return; // it has Markdown
      const text = this.getLiveText(this.metrics[i]);
      paragraph.toggleAttribute("data-outdated", !text);
      if (text && node.data !== text) node.data = text;
    });
  }

  dispose() {
    this.observer.disconnect();
    document.body.classList.remove("is-pending");
  }
}
