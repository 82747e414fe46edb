// The drawing pad, its 8 × 8 pixels and the rows of examples. Python computes the pixels of the strokes.
// A message holds the whole picture, in the formats of core/digits/parameters.py.

const [SIDE, MAX_INK] = [8, 16];
const MIN_POINT_DISTANCE = 2; // in coordinates
const ARROW_KEYS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }; // row, column
const INK_KEYS = { "+": 1, "-": -1 };

const appendElement = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
const clamp = (value, high) => Math.min(high, Math.max(0, value));
const parsePixels = (text) => [...text].map((character) => parseInt(character, MAX_INK + 1));

class DigitPad {
  constructor(parent, outbox) {
    this.outbox = outbox;
    this.root = appendElement(parent, "div", { className: "digit-pad" });
  }

  update(data) {
    this.data = data;
    const layoutKey = JSON.stringify([data.pad?.labels, data.pad?.samples, data.rows.map(({ label }) => label)]);
    if (layoutKey !== this.layoutKey) this.buildElements();
    this.layoutKey = layoutKey;
    data.rows.forEach((row, index) => this.renderThumbnails(this.thumbnailLists[index], row.thumbnails));
    if (data.pad) this.renderPicture();
  }

  // The picture from Python, overridden by the messages that it has not acknowledged yet.
  get picture() {
    const { strokes, pixels, isDefault } = this.data.pad;
    const applyMessage = (picture, message) =>
      "remove" in message ? picture : { strokes: message.strokes ?? "", pixels: message.pixels ?? picture.pixels };
    return this.outbox.messages.reduce(applyMessage, { strokes, pixels, isDefault });
  }

  sendMessage(message) {
    this.outbox.send(message);
    if (this.data.pad) this.renderPicture();
  }

  buildElements() {
    const { pad, rows } = this.data;
    this.root.replaceChildren();
    this.root.style.setProperty("--row-count", rows.length);
    this.root.classList.toggle("gallery", !pad);
    if (pad) this.buildPad(pad);
    this.thumbnailLists = rows.map(({ label }, index) => {
      const row = appendElement(this.root, "div", { className: "example-row" });
      appendElement(row, pad ? "button" : "b", { textContent: label, onclick: pad && (() => this.sendMessage({ add: index })) });
      return appendElement(row, "div", { role: "group", ariaLabel: label });
    });
  }

  buildPad({ labels, samples, alphabet }) {
    const [drawingHeader, pixelHeader] = [labels.drawing, labels.pixels].map((textContent) => {
      const header = appendElement(this.root, "div", { className: "pad-header" });
      appendElement(header, "b", { textContent });
      return header;
    });
    appendElement(drawingHeader, "button", { name: "clear", textContent: labels.clear, onclick: () => this.sendMessage({ strokes: "" }) });
    this.sampleSelect = appendElement(pixelHeader, "select", { ariaLabel: labels.sample });
    for (const [textContent, value] of [[labels.sample, ""], ...samples]) appendElement(this.sampleSelect, "option", { textContent, value });
    this.sampleSelect.onchange = ({ target: { value } }) => this.sendMessage(value ? { pixels: value } : { strokes: "" });

    this.surface = appendElement(this.root, "div", { className: "pad-surface", role: "img", ariaLabel: labels.hint });
    this.surface.innerHTML = `<svg viewBox="-0.5 -0.5 ${alphabet.length} ${alphabet.length}"><path/></svg>`;
    // Otherwise Chromium takes a quick stroke for a fling, and uses up the next tap to stop it.
    this.surface.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    this.surface.onpointerdown = (event) => this.beginStroke(event);
    this.surface.onpointermove = (event) => event.pointerId === this.pointerId && this.extendStroke(event);
    this.surface.onpointerup = this.surface.onpointercancel = (event) => event.pointerId === this.pointerId && this.finishStroke();

    const grid = appendElement(this.root, "div", { className: "pixel-grid", role: "group", ariaLabel: labels.keys });
    this.pixelButtons = Array.from({ length: SIDE * SIDE }, (_, index) =>
      appendElement(grid, "button", {
        tabIndex: index ? -1 : 0,
        onclick: () => this.editPixel(index, (ink) => (ink > MAX_INK / 2 ? 0 : MAX_INK)),
        onkeydown: (event) => this.handlePixelKey(event, index),
      }),
    );
  }

  renderThumbnails(list, thumbnails) {
    const contentKey = JSON.stringify(thumbnails);
    if (contentKey === list.contentKey) return;
    const hadFocus = list.contains(document.activeElement);
    list.contentKey = contentKey;
    list.replaceChildren();
    for (const [id, src, label] of thumbnails) {
      const onclick = ({ detail }) => detail < 2 && this.sendMessage({ remove: id }); // not the rest of a double click
      appendElement(id ? appendElement(list, "button", { onclick }) : list, "img", { src, alt: label, title: label });
    }
    if (hadFocus) list.parentElement.querySelector("button")?.focus();
  }

  renderPicture() {
    const { strokes, pixels, isDefault } = this.picture;
    const { alphabet, labels } = this.data.pad;
    // A stroke starts with a segment of length 0, so that a single point shows as a dot.
    const toPath = (stroke) => [...stroke.slice(0, 2), ...stroke].map((character) => alphabet.indexOf(character)).join(" ");
    const shownStrokes = (this.draft ?? strokes).split(".").filter(Boolean);
    this.surface.querySelector("path").setAttribute("d", shownStrokes.map((stroke) => `M${toPath(stroke)}`).join(""));
    this.surface.dataset.hint = !this.draft && (isDefault || !strokes) ? labels.hint : "";
    if (this.draft) return;
    this.sampleSelect.selectedIndex = Math.max(0, [...this.sampleSelect.options].findIndex(({ value }) => value === pixels));
    parsePixels(pixels).forEach((ink, index) => {
      const button = this.pixelButtons[index];
      if (button.textContent === `${ink}`) return;
      const position = labels.pixel.replace("{row}", Math.floor(index / SIDE) + 1).replace("{column}", (index % SIDE) + 1);
      Object.assign(button, { textContent: ink, ariaLabel: `${position}: ${ink}` });
      button.style.setProperty("--ink", ink / MAX_INK);
    });
  }

  // The first stroke replaces the default drawing.
  beginStroke(event) {
    if (event.button || this.draft) return;
    const { strokes, isDefault } = this.picture;
    this.surface.setPointerCapture(event.pointerId);
    Object.assign(this, { pointerId: event.pointerId, lastPoint: undefined, draft: strokes && !isDefault ? `${strokes}.` : "" });
    this.extendStroke(event);
  }

  extendStroke({ clientX, clientY }) {
    const { left, top, width } = this.surface.getBoundingClientRect();
    const { alphabet } = this.data.pad;
    const point = [clientX - left, clientY - top].map((offset) => clamp(Math.floor((offset / width) * alphabet.length), alphabet.length - 1));
    if (this.lastPoint && Math.hypot(point[0] - this.lastPoint[0], point[1] - this.lastPoint[1]) < MIN_POINT_DISTANCE) return;
    this.lastPoint = point;
    this.draft += alphabet[point[0]] + alphabet[point[1]];
    this.renderPicture();
  }

  finishStroke() {
    const strokes = this.draft;
    this.draft = this.pointerId = undefined;
    this.sendMessage({ strokes });
  }

  editPixel(index, computeInk) {
    const pixels = parsePixels(this.picture.pixels);
    pixels[index] = clamp(computeInk(pixels[index]), MAX_INK);
    this.sendMessage({ pixels: pixels.map((ink) => ink.toString(MAX_INK + 1)).join("") });
  }

  // The grid is one stop of the Tab key, and the arrow keys move within it.
  handlePixelKey(event, index) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in INK_KEYS) this.editPixel(index, (ink) => ink + INK_KEYS[event.key]);
    if (!(event.key in ARROW_KEYS)) return;
    event.preventDefault();
    const [row, column] = [Math.floor(index / SIDE), index % SIDE].map((value, axis) => clamp(value + ARROW_KEYS[event.key][axis], SIDE - 1));
    this.pixelButtons.forEach((button, i) => (button.tabIndex = i === row * SIDE + column ? 0 : -1));
    this.pixelButtons[row * SIDE + column].focus();
  }

  dispose() {
    this.root.remove();
  }
}

export default createRenderer(DigitPad);
