// Gives each chart its text alternative, which arrives as the label of a hidden mark (see charts/template.py).

const LABEL_MARK = ".alt_marks > [aria-label]";

function copyLabel(mark) {
  mark.closest(":--vega-lite-chart")?.setAttribute("aria-label", mark.ariaLabel);
  mark.parentElement.ariaHidden = true;
}

if (!window.chartLabelObserver) {
  window.chartLabelObserver = new MutationObserver((records) => {
    for (const { target } of records) if (target.matches(LABEL_MARK)) copyLabel(target);
  });
  chartLabelObserver.observe(document.body, { subtree: true, attributeFilter: ["aria-label"] });
  document.querySelectorAll(LABEL_MARK).forEach(copyLabel);
}
