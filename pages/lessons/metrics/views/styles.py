"""The paths of the lesson's style sheets."""

from pathlib import Path

STYLESHEET = Path(__file__).parents[1] / "style.css"
PROJECTOR_STYLESHEET = STYLESHEET.with_name("projector.css")
