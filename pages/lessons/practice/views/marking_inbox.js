// Reports the names of the selected or dropped files that have more than `data` bytes. Streamlit's uploader
// refuses them in the browser, with a message that ends when Python empties the uploader.

let component; // from the latest run

function reportOversizedFiles({ target, dataTransfer }) {
  if (!target.closest?.(".st-key-hand-in-drop")) return;
  const files = [...((dataTransfer ?? target).files ?? [])];
  const names = files.filter(({ size }) => size > component.data).map(({ name }) => name);
  if (names.length) component.setTriggerValue("names", names);
}
for (const type of ["change", "drop"]) addEventListener(type, reportOversizedFiles, { capture: true });

export default (latestComponent) => void (component = latestComponent);
