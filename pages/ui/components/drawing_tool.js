// The drawing tool: a toolbar, and strokes on the canvas. A stroke is sent to Python on pointer release, and
// previewed until Python acknowledges it.

const CANVAS = ".st-key-canvas";
const OUTLINE = `${CANVAS} g.sheet_marks > path`; // see charts/canvas.py
const [RADIUS, SPACING, JITTER] = [16, 18, 12]; // pixels
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const SHAPES = {
  circle: "M-5,0a5,5 0 1 0 10,0a5,5 0 1 0-10,0",
  "triangle-up": "M0,-5L6,5H-6Z",
  square: "M-4.5,-4.5h9v9h-9Z",
  diamond: "M0,-6L6,0L0,6L-6,0Z",
};

const appendElement = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
const drawSymbol = ({ shape, color }, [x, y]) => `<path d="${SHAPES[shape]}" fill="${color}" transform="translate(${x} ${y})"/>`;
const drawRing = ([x, y]) => `<circle cx="${x}" cy="${y}" r="${RADIUS}"/>`;

class DrawingTool {
  abortController = new AbortController();

  constructor(parent, outbox) {
    this.outbox = outbox;
    this.root = appendElement(parent, "div", { className: "drawing-tool", role: "toolbar" });
    this.preview = appendElement(document.body, "div", { className: "stroke-preview" });
    const addListener = (type, handler) =>
      window.addEventListener(type, handler, { signal: this.abortController.signal, capture: true });
    addListener("pointerdown", (event) => this.handlePointerDown(event));
    addListener("pointermove", (event) => event.pointerId === this.pointerId && this.extendStroke(this.toPosition(event)));
    addListener("pointerup", (event) => event.pointerId === this.pointerId && this.finishStroke());
    addListener("pointercancel", (event) => event.pointerId === this.pointerId && this.finishStroke());
    addListener("keydown", (event) => this.handleKey(event));
    addListener("scroll", () => this.renderPreview());
    addListener("focusin", (event) => event.target.matches(CANVAS) || this.hideCursor());
  }

  update(data) {
    this.data = data;
    this.preview.style.color = getComputedStyle(this.root).color;
    this.buildElements();
    this.updateToolbar();
    // The first fitted model replaces the canvas element, which would lose the keyboard focus.
    if (this.cursor && document.activeElement === document.body) document.querySelector(CANVAS)?.focus();
  }

  // The options from Python, overridden by those not yet acknowledged.
  get options() {
    const pendingOptions = this.outbox.messages.filter(({ option }) => option).map(({ option, value }) => [option, value]);
    return { ...this.data.options, ...Object.fromEntries(pendingOptions) };
  }

  buildElements() {
    const { tools, pens, roles, labels } = this.data;
    const layoutKey = JSON.stringify([tools, pens, roles]);
    if (layoutKey === this.layoutKey) return;
    this.layoutKey = layoutKey;
    this.root.replaceChildren();
    const [toolGroup, penGroup] = [appendElement(this.root, "span"), appendElement(this.root, "span")];
    for (const [value, textContent] of tools) {
      appendElement(toolGroup, "button", { name: "tool", value, textContent, onclick: () => this.selectOption("tool", value) });
    }
    for (const [value, pen] of Object.keys(pens).length > 1 ? Object.entries(pens) : []) {
      const innerHTML = `<svg viewBox="-7 -7 14 14">${drawSymbol(pen, [0, 0])}</svg>${value}`;
      const onclick = () => (this.selectOption("pen", value), this.selectOption("tool", "add"));
      appendElement(penGroup, "button", { name: "pen", value, innerHTML, ariaLabel: pen.name, onclick });
    }
    if (roles.length) {
      const select = appendElement(this.root, "select", { name: "role", ariaLabel: labels.roles, title: labels.roles });
      for (const [value, textContent] of roles) appendElement(select, "option", { value, textContent });
      select.onchange = () => this.selectOption("role", select.value);
    }
    const commandGroup = appendElement(this.root, "span");
    for (const command of ["undo", "clear"]) {
      appendElement(commandGroup, "button", { name: command, textContent: labels[command], onclick: () => this.sendStroke({ command }) });
    }
  }

  updateToolbar() {
    const { options, data, outbox } = this;
    const isEnabled = { undo: data.canUndo, clear: data.points.length };
    for (const control of this.root.querySelectorAll("[name]")) {
      if (control.name in isEnabled) control.disabled = !isEnabled[control.name] && !outbox.messages.length;
      else if (control.name === "role") control.value = options.role;
      else control.ariaPressed = control.value === options[control.name];
    }
    document.body.dataset.drawingTool = options.tool;
    const focusable = { tabIndex: options.tool === "lesson" ? -1 : 0, role: "application", ariaLabel: data.labels.keys };
    Object.assign(document.querySelector(CANVAS) ?? {}, focusable);
    this.renderPreview();
  }

  selectOption(option, value) {
    if (this.options[option] !== value) this.sendStroke({ option, value });
  }

  sendStroke(stroke) {
    this.outbox.send(stroke);
    this.updateToolbar();
  }

  // Returns the canvas's client rectangle or, while the chart is being rebuilt, the last known one.
  measureCanvas() {
    const box = document.querySelector(OUTLINE)?.getBoundingClientRect();
    if (box?.width > 1) this.box = box;
    return this.box;
  }

  get pixelsPerUnit() {
    return [this.box.width / this.data.size[0], this.box.height / this.data.size[1]];
  }

  toPosition({ clientX, clientY }) {
    const { left, bottom } = this.measureCanvas();
    return [(clientX - left) / this.pixelsPerUnit[0], (bottom - clientY) / this.pixelsPerUnit[1]];
  }

  toPixel([x, y]) {
    return [this.box.left + x * this.pixelsPerUnit[0], this.box.bottom - y * this.pixelsPerUnit[1]];
  }

  getPixelDistance(from, to) {
    return Math.hypot(...this.pixelsPerUnit.map((unit, axis) => (to[axis] - from[axis]) * unit));
  }

  isOnCanvas(position) {
    return position.every((value, axis) => value >= 0 && value <= this.data.size[axis]);
  }

  canDraw(event) {
    // While the chart is being rebuilt, a press within the last known rectangle still counts.
    const isRebuilding = event.type === "pointerdown" && !document.querySelector(OUTLINE) && event.target.closest(":--main");
    const isOverCanvas = event.target.closest?.(CANVAS) || (isRebuilding && this.box && this.isOnCanvas(this.toPosition(event)));
    return this.options.tool !== "lesson" && isOverCanvas && this.measureCanvas();
  }

  handlePointerDown(event) {
    this.hideCursor();
    if (event.button || this.stroke || !this.canDraw(event)) return;
    if (this.options.tool === "add" && !this.isOnCanvas(this.toPosition(event))) return;
    this.pointerId = event.pointerId;
    this.beginStroke(this.toPosition(event));
  }

  beginStroke(position) {
    const { tool, pen } = this.options;
    this.stroke = { tool, pen, path: [position], radius: this.pixelsPerUnit.map((unit) => RADIUS / unit) };
    this.lastPosition = position;
    if (tool === "move") {
      const nearbyPoints = this.data.points.filter((point) => this.getPixelDistance(point, position) <= RADIUS);
      this.stroke.pen = nearbyPoints.sort((a, b) => this.getPixelDistance(a, position) - this.getPixelDistance(b, position))[0]?.[2];
    }
    this.renderPreview();
  }

  // Adds path positions at a constant spacing, independent of the pointer's speed.
  extendStroke(position) {
    const { tool, path } = this.stroke;
    const [spacing, jitter] = tool === "add" ? [SPACING, JITTER] : [RADIUS / 4, 0];
    if (tool === "move") path[1] = position;
    while (tool !== "move" && this.getPixelDistance(this.lastPosition, position) >= spacing) {
      const fraction = spacing / this.getPixelDistance(this.lastPosition, position);
      this.lastPosition = this.lastPosition.map((value, axis) => value + fraction * (position[axis] - value));
      const next = this.lastPosition.map((value, axis) => value + ((2 * Math.random() - 1) * jitter) / this.pixelsPerUnit[axis]);
      if (this.isOnCanvas(next)) path.push(next);
    }
    this.renderPreview();
  }

  finishStroke() {
    const stroke = this.stroke;
    this.stroke = this.pointerId = undefined;
    this.sendStroke(stroke);
  }

  // Arrow keys move a cursor. Enter adds or erases there, or picks a point up and puts it down.
  handleKey(event) {
    const arrow = ARROW_KEYS[event.key];
    if (!(arrow || ["Enter", " "].includes(event.key)) || !this.canDraw(event) || !event.target.matches(CANVAS)) return;
    event.preventDefault();
    const { size } = this.data;
    const step = (axis) => (arrow?.[axis] ?? 0) * (event.shiftKey ? 0.05 : 0.5);
    const from = this.cursor ?? size.map((length) => length / 2);
    this.cursor = from.map((value, axis) => Math.min(size[axis], Math.max(0, value + step(axis))));
    if (arrow) return this.stroke ? this.extendStroke(this.cursor) : this.renderPreview();
    if (this.stroke) return this.finishStroke();
    this.beginStroke(this.cursor);
    if (this.stroke.tool !== "move") this.finishStroke();
  }

  hideCursor() {
    if (this.cursor) this.cursor = this.stroke = this.pointerId = undefined;
    this.renderPreview();
  }

  renderPreview() {
    if (!this.measureCanvas()) return;
    const marks = [...this.outbox.messages, this.stroke ?? {}].map(({ tool, pen, path = [] }) => {
      const [pixels, penStyle] = [path.map((position) => this.toPixel(position)), this.data.pens[pen]];
      if (tool === "add" && penStyle) return pixels.map((pixel) => drawSymbol(penStyle, pixel)).join("");
      if (tool === "move") return drawRing(pixels.at(-1)) + (penStyle ? drawSymbol(penStyle, pixels.at(-1)) : "");
      return tool === "erase" ? `<polyline points="${pixels[0]} ${pixels.join(" ")}" stroke-width="${2 * RADIUS}"/>` : "";
    });
    this.preview.innerHTML = `<svg>${marks.join("")}${this.cursor ? drawRing(this.toPixel(this.cursor)) : ""}</svg>`;
  }

  dispose() {
    this.abortController.abort();
    this.root.remove();
    this.preview.remove();
    delete document.body.dataset.drawingTool;
  }
}

export default createRenderer(DrawingTool);
