// The keys of a presenter's clicker in a slideshow (see ui/player.py). They move through the steps of a view that
// has a play button, and from its first or last step to the neighboring slide. In a live room, they first press the
// buttons that start an activity and take its steps (see ui/room/host_panel.py).

const PAGE_KEYS = { PageUp: -1, PageDown: 1 };
const ARROW_KEYS = { ArrowLeft: -1, ArrowRight: 1 };
const USES_ARROW_KEYS = "input, select, textarea, canvas, [role=application], [role=radio], [role=tab], [role=slider], .st-key-canvas";
const MAX_SINGLE_STEP_COUNT = 10;
const LONG_SLIDER_STOPS = [1, 2, 3, 5, 10, 20, 50];
// The last step must reach Python first, or it would move the slider of the next slide (see live_controls.js).
const SLIDE_CHANGE_DELAY_MS = 400;
let lastStepTime = -Infinity;
let slide; // from the latest run

// Returns the value at which `slider` stops next in `direction`, or undefined if it is at that end.
function findNextStop(slider, direction) {
  const [min, max, step, value] = ["min", "max", "step", "value"].map((name) => Number(slider[name]));
  if (value === (direction > 0 ? max : min)) return undefined;
  if ((max - min) / step <= MAX_SINGLE_STEP_COUNT) return value + direction * step;
  const stops = [min, ...LONG_SLIDER_STOPS.filter((stop) => min < stop && stop < max), max];
  return direction > 0 ? stops.find((stop) => stop > value) : stops.findLast((stop) => stop < value);
}

const findRoomButton = (role) => document.querySelector(`[class*="st-key-action-room-${role}-"] button`);

function handleKey(event) {
  const direction = PAGE_KEYS[event.key] ?? (!event.target.closest(USES_ARROW_KEYS) && ARROW_KEYS[event.key]);
  const hasModifier = event.ctrlKey || event.altKey || event.metaKey || event.shiftKey;
  if (!direction || hasModifier || document.querySelector("[role=dialog], [role=listbox]")) return;
  if (findRoomButton("next") || (direction > 0 && findRoomButton("start"))) {
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) (direction > 0 ? (findRoomButton("next") ?? findRoomButton("start")) : findRoomButton("back"))?.click();
    return;
  }
  if (!slide || document.querySelector(".st-key-overlay") || !document.querySelector(".st-key-player")) return;
  event.preventDefault();
  // While the next slide loads, the figure is still that of the previous one.
  const urlParams = new URLSearchParams(location.search);
  if (Object.entries(slide.params).some(([name, text]) => (urlParams.get(name) ?? text) !== text)) return;
  const slider = !slide.isFixed && document.querySelector(".st-key-figure .live:has(nav) input[type=range]");
  const stop = slider ? findNextStop(slider, direction) : undefined;
  if (stop !== undefined) {
    lastStepTime = event.timeStamp;
    slider.value = stop;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (event.timeStamp - lastStepTime > SLIDE_CHANGE_DELAY_MS) {
    document.querySelector(direction > 0 ? ".st-key-link-primary-next-slide a" : ".st-key-link-previous-slide a").click();
  }
}

addEventListener("keydown", handleKey, { capture: true });

export default ({ data }) => void (slide = data.slide ?? slide);
