"""Reading the charts of a page."""

import json
import re

import pyarrow as pa

from pages.charts.template import ALT_FIELD, CONSTANTS


def read_tables(chart):
    return {table.name: pa.ipc.open_stream(table.data.data).read_all() for table in chart.proto.datasets}


def read_alt(chart):
    return read_tables(chart)[CONSTANTS][ALT_FIELD][0].as_py()


def read_spec(chart):
    """Return the spec of the element `chart` as its lesson built it, with its constants in place."""
    [constants] = read_tables(chart)[CONSTANTS].to_pylist()
    text = re.sub(
        rf'{{"expr": "{CONSTANTS}\.(c\d+)"}}', lambda m: json.dumps(constants[m[1]]), chart.proto.spec
    )
    spec = json.loads(re.sub(rf"{CONSTANTS}\.(c\d+)", lambda m: json.dumps(constants[m[1]]), text))
    view, _ = spec.pop("layer")
    return spec | view
