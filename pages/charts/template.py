"""Moves a spec's numbers and titles into a table, so that new data updates a chart and does not re-create it.

Streamlit compiles a chart again if anything but its tables changes, the text alternative included.
"""

import json
import re
from functools import lru_cache
from typing import Any

CONSTANTS = "constants"  # the table, whose one row is also a signal of that name
ALT_FIELD = "alt"  # chart_labels.js finds the mark of that name
EXPRESSION_KEYS = ("expr", "calculate", "filter", "update", "labelExpr")
# The properties that accept an expression, each with the key of its parent.
VALUE_KEYS = {("title", "text"), ("axis", "title"), ("mark", "text"), ("scale", "constant")}
VIEW_KEYS = ("data", "encoding", "layer", "mark", "name", "resolve", "transform")
# A string literal, which is skipped, or a real number with its unary minus.
LITERAL_PATTERN = re.compile(
    r"""'(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*"
    | ( (?: (?: ^ | (?<=[-+*/(\[,]) | (?<=[-+*/,?:<>=][ ]) ) - )?
        (?<![\w.]) \d+ (?: \.\d+ (?:e[-+]?\d+)? | e[-+]?\d+ ) )""",
    re.VERBOSE,
)
ALT_LAYER = {
    "name": ALT_FIELD,
    "data": {"name": CONSTANTS},
    "mark": {"type": "rect", "aria": True, "opacity": 0, "x": 0, "x2": 0, "y": 0, "y2": 0},
    "encoding": {"description": {"field": ALT_FIELD, "type": "nominal"}},
}


class _Extractor:
    """Collects `constants`. Equal inputs get equal references, because Vega-Lite merges equal parts."""

    def __init__(self) -> None:
        self.constants: dict[str, float | str] = {}
        self._results: dict[Any, Any] = {}

    def _add_constant(self, value: float | str) -> str:
        name = f"c{len(self.constants)}"
        self.constants[name] = value if isinstance(value, str) else float(value)
        return f"{CONSTANTS}.{name}"

    def _replace_literal(self, match: re.Match) -> str:
        return self._add_constant(float(match[1])) if match[1] else match[0]

    def _convert_expression(self, expression: str) -> str:
        if expression not in self._results:
            self._results[expression] = LITERAL_PATTERN.sub(self._replace_literal, expression)
        return self._results[expression]

    def _convert_values(self, *values: float | str) -> list[dict[str, str]]:
        if values not in self._results:
            self._results[values] = [{"expr": self._add_constant(value)} for value in values]
        return self._results[values]

    def convert(self, node: Any, key: str = "", parent_key: str = "") -> Any:
        """Return `node`, the value of `key` under `parent_key`, with references in place of its constants."""
        match node:
            case dict():
                return {name: self.convert(child, name, key) for name, child in node.items()}
            case str() | float() if (parent_key, key) in VALUE_KEYS and node:
                return self._convert_values(node)[0]
            case [float() | int(), float() | int()] if key == "domain":
                return self._convert_values(*node)
            case [float() | int(), *_] if (parent_key, key) == ("axis", "values"):
                return {"expr": f"[{', '.join(value['expr'] for value in self._convert_values(*node))}]"}
            case list():
                return [self.convert(child) for child in node]
            case str() if key in EXPRESSION_KEYS:
                return self._convert_expression(node)
        return node


@lru_cache(300)
def _share_template(text: str) -> dict[str, Any]:
    return json.loads(text)


def extract_constants(spec: dict[str, Any], alt: str) -> tuple[dict[str, Any], dict[str, float | str]]:
    """Return `spec`, without its tables, as a template, and the row of its table `CONSTANTS` with `alt`."""
    extractor, skipped_keys = _Extractor(), ("config", "datasets")
    template = extractor.convert({key: value for key, value in spec.items() if key not in skipped_keys})
    view = {key: template.pop(key) for key in VIEW_KEYS if key in template}
    template |= {
        "layer": [view, ALT_LAYER],
        "params": [{"name": CONSTANTS, "expr": f"data('{CONSTANTS}')[0]"}, *template["params"]],
        "config": spec["config"],
        "usermeta": {"embedOptions": {"renderer": "svg"}},  # scripts and style sheets select its marks
    }
    return _share_template(json.dumps(template)), extractor.constants | {ALT_FIELD: alt}
