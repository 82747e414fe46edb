// The live controls. Range inputs, drags and arrow keys all update one object of signal values, which the
// charts are bound to (see charts/spec.py). Python receives the values after a debounce.

const DEBOUNCE_MS = 140;
const PLAY_DURATION_MS = 8000; // from the first slider value to the last
const ARROW_KEYS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1] }; // axis, sign
const CLICKER_KEYS = { PageUp: -1, PageDown: 1 };
const DRAGGABLE = '[class*="st-key-draggable"]';
const ICONS = {
  back: "M4 4h2v12H4zM16 4v12L7 10z",
  play: "M6 3v14l11-7z",
  pause: "M5 4h4v12H5zM11 4h4v12h-4z",
  forward: "M14 4h2v12h-2zM4 4v12l9-6z",
};
let activeInstance; // while one view replaces another, two instances are mounted

// A slider's values are indexed from 0. They are evenly spaced, unless the parameter lists `sliderValues`.
const getLastIndex = ({ sliderValues, low, high, step }) =>
  sliderValues ? sliderValues.length - 1 : Math.round((high - low) / step);
const getIndex = ({ sliderValues, low, step }, value) =>
  sliderValues ? sliderValues.indexOf(value) : Math.round((value - low) / step);
const getValue = ({ sliderValues, low, step }, index) => (sliderValues ? sliderValues[index] : low + index * step);

// Python can only set the sidebar's initial state, which the user's last stored choice overrides.
let isSidebarCollapsed = false;
function setSidebarCollapsed(shouldCollapse) {
  if (shouldCollapse === isSidebarCollapsed || innerWidth <= 768) return;
  isSidebarCollapsed = shouldCollapse;
  const selector = shouldCollapse ? ":--expanded :--sidebar-collapse-button button" : ":--expand-sidebar-button";
  document.querySelector(selector)?.click();
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith("stSidebarCollapsed")) localStorage.removeItem(key);
  } catch {} // where storage is blocked, Streamlit has stored no choice
}

class LiveControls {
  values = {};
  unsentValues = {};
  isPointerDown = false;
  abortController = new AbortController();

  constructor(parent, outbox) {
    this.root = parent.appendChild(Object.assign(document.createElement("div"), { className: "live" }));
    this.outbox = outbox;
    this.metrics = new LiveMetrics(this.root);
    const options = { signal: this.abortController.signal, capture: true };
    const addListener = (target, type, handler) =>
      target.addEventListener(type, (event) => activeInstance === this && handler(event), options);
    addListener(document.documentElement, "lab-drag", () => this.handleDrag(document.documentElement.value));
    addListener(window, "pointerdown", (event) => (this.isPointerDown = !!event.target.closest?.(DRAGGABLE)));
    addListener(window, "pointerup", () => this.handlePointerUp());
    addListener(window, "pointercancel", () => this.handlePointerUp());
    addListener(window, "keydown", (event) => this.handleArrowKey(event));
    addListener(window, "keydown", (event) => this.handleClickerKey(event));
    // A chart that initializes writes back the values that it read, which may be stale by then.
    addListener(document.body, "lab-live", () => document.body.value !== this.signals && this.publishSignals());
  }

  update(data) {
    if (data.outbox.screen !== this.data?.outbox.screen) this.unsentValues = {};
    activeInstance = Object.assign(this, { data });
    const parameters = [...data.dragParameters, ...data.sliders];
    this.parameters = Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter]));
    // The response to an earlier move must not move the control back.
    const serverValues = Object.fromEntries(parameters.map(({ name, value }) => [name, value]));
    const values = Object.assign(serverValues, ...this.outbox.messages.map(({ values }) => values), this.unsentValues);
    if (JSON.stringify(values) !== JSON.stringify(this.values)) {
      this.epoch = performance.now();
      this.stopPlayback();
    }
    this.values = values;
    if (data.replaceCount > this.replaceCount) this.root.closest(":--main").scrollTo({ top: 0, behavior: "smooth" });
    this.replaceCount = data.replaceCount;
    const theme = getComputedStyle(this.root);
    this.textColor = theme.getPropertyValue("--st-text-color").trim();
    this.backgroundColor = theme.getPropertyValue("--st-background-color").trim();
    document.body.style.setProperty("--background-color", this.backgroundColor);
    setSidebarCollapsed(data.isProjector);
    this.buildElements();
    this.publishSignals();
  }

  buildElements() {
    const { sliders, playerLabels } = this.data;
    const layoutKey = `${sliders.map(({ name }) => name)} ${!!playerLabels}`;
    if (layoutKey !== this.layoutKey) {
      this.layoutKey = layoutKey;
      const button = '<button><svg viewBox="0 0 20 20"><path/></svg></button>';
      const slider = '<label><span></span><input type="range"><b></b></label>';
      this.root.innerHTML = (playerLabels ? `<nav>${button.repeat(3)}</nav>` : "") + slider.repeat(sliders.length);
      this.sliderElements = this.root.querySelectorAll("label");
      this.buttons = this.root.querySelectorAll("button");
    }
    sliders.forEach((parameter, i) => {
      const { name, label, argument, low, high, step, decimals, sliderValues } = parameter;
      const [title, input, output] = this.sliderElements[i].children;
      title.textContent = input.ariaLabel = label;
      if (argument) title.append(Object.assign(document.createElement("code"), { textContent: argument }));
      // Reserve the width of the longest caption, or the slider would resize under the pointer.
      const captions =
        parameter.captions ??
        sliderValues?.map((value) => this.formatNumber(value, 0)) ??
        [low, high].map((value) => value.toFixed(decimals));
      output.style.minWidth = `${Math.max(...captions.map(({ length }) => length))}ch`;
      const range = sliderValues ? { min: 0, max: getLastIndex(parameter), step: 1 } : { min: low, max: high, step };
      Object.assign(input, { name }, range);
      input.oninput = () => {
        this.stopPlayback();
        this.setValues({ [name]: sliderValues ? sliderValues[input.value] : input.valueAsNumber });
      };
    });
    for (const element of document.querySelectorAll(DRAGGABLE)) {
      Object.assign(element, { tabIndex: 0, role: "application", ariaLabel: this.data.dragHint });
    }
  }

  formatNumber(value, decimals) {
    const options = { minimumFractionDigits: decimals, maximumFractionDigits: 12, useGrouping: "min2" };
    const notation = value > 0 && value < 1e-10 ? "scientific" : "standard";
    const text = value.toLocaleString(this.data.lang, { ...options, notation }).replace("-", "−");
    return this.data.lang === "de" ? text.replaceAll(".", "\u202f") : text;
  }

  // Shows the values on the sliders, and passes them to the charts and the metrics.
  publishSignals() {
    this.data.sliders.forEach((parameter, i) => {
      const { name, decimals, captions, sliderValues } = parameter;
      const [, input, output] = this.sliderElements[i].children;
      const value = this.values[name];
      const index = getIndex(parameter, value);
      input.value = sliderValues ? index : value;
      output.textContent = input.ariaValueText = captions?.[index] ?? this.formatNumber(value, decimals);
    });
    this.buttons.forEach((button, i) => {
      const action = ["back", this.playbackTimer ? "pause" : "play", "forward"][i];
      button.ariaLabel = button.title = this.data.playerLabels[action];
      button.querySelector("path").setAttribute("d", ICONS[action]);
      button.onclick = () => this.handlePlayerAction(action);
    });
    const theme = { ink: this.textColor, paper: this.backgroundColor };
    this.signals = { ...this.data.extraSignals, ...this.values, epoch: this.epoch, ...theme };
    document.body.value = this.signals;
    document.body.dispatchEvent(new Event("lab-live"));
    const pending = Object.values(this.parameters).filter(({ name, value }) => value !== this.values[name]);
    const indices = pending.map((parameter) => [parameter.name, getIndex(parameter, this.values[parameter.name])]);
    this.metrics.update(this.data.metrics, Object.fromEntries(indices));
  }

  setValues(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (!this.parameters[name] || !Number.isFinite(value)) continue;
      const { low, high, decimals, sliderValues } = this.parameters[name];
      const clamped = sliderValues ? value : Number(Math.min(high, Math.max(low, value)).toFixed(decimals));
      if (clamped !== this.values[name]) this.values[name] = this.unsentValues[name] = clamped;
    }
    this.publishSignals();
    clearTimeout(this.debounceTimer);
    if (!this.isPointerDown) this.debounceTimer = setTimeout(() => this.sendValues(), DEBOUNCE_MS);
  }

  // Moves the main slider by `offset` values. Playback stops at the last one.
  advanceMainSlider(offset) {
    const [main] = this.data.sliders;
    const index = Math.min(getLastIndex(main), Math.max(0, getIndex(main, this.values[main.name]) + offset));
    if (index === getLastIndex(main)) this.stopPlayback();
    this.setValues({ [main.name]: getValue(main, index) });
  }

  stopPlayback() {
    clearInterval(this.playbackTimer);
    this.playbackTimer = undefined;
  }

  handlePlayerAction(action) {
    this.stopPlayback();
    if (action !== "play") return this.advanceMainSlider({ back: -1, pause: 0, forward: 1 }[action]);
    const [main] = this.data.sliders;
    const intervalMs = Math.min(900, Math.max(40, PLAY_DURATION_MS / getLastIndex(main)));
    this.playbackTimer = setInterval(() => this.advanceMainSlider(1), intervalMs);
    this.advanceMainSlider(getIndex(main, this.values[main.name]) === getLastIndex(main) ? -Infinity : 0);
  }

  handleDrag(changes) {
    if (changes && this.isPointerDown) this.setValues(changes);
  }

  handlePointerUp() {
    // Deferred until the chart has handled the same event: a tap is pressed and released within one frame.
    if (this.isPointerDown) setTimeout(() => ((this.isPointerDown = false), this.sendValues()));
  }

  handleArrowKey(event) {
    const [axis, sign] = ARROW_KEYS[event.key] ?? [];
    const parameter = this.data.dragParameters[axis] ?? this.data.dragParameters[0];
    if (!sign || !parameter || !event.target.matches(DRAGGABLE)) return;
    event.preventDefault();
    const { name, low, high, step } = parameter;
    const stepCount = event.shiftKey ? 1 : Math.ceil((high - low) / step / 50);
    this.setValues({ [name]: this.values[name] + sign * stepCount * step });
  }

  // A presenter's clicker steps the main slider. While a tab or a dialog covers the figure, it scrolls that.
  // In a slideshow, clicker.js has these keys.
  handleClickerKey(event) {
    const offset = CLICKER_KEYS[event.key];
    const isCovered = document.querySelector(".st-key-overlay, [role=dialog], .st-key-player, [class*=st-key-action-room-next]");
    if (!this.data.isProjector || !offset || event.ctrlKey || isCovered || !this.data.sliders.length) return;
    event.preventDefault();
    this.stopPlayback();
    this.advanceMainSlider(offset);
  }

  sendValues() {
    if (!Object.keys(this.unsentValues).length) return;
    this.outbox.send({ values: this.unsentValues });
    this.unsentValues = {};
  }

  dispose() {
    // The view may be back in a moment, as after its table is restored. The outbox keeps the move until then.
    if (this.data.outbox.screen === this.outbox.screen) this.sendValues();
    clearTimeout(this.debounceTimer);
    this.stopPlayback();
    this.abortController.abort();
    this.metrics.dispose();
    this.root.remove();
  }
}

export default createRenderer(LiveControls);
