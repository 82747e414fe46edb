"""What a link shows, for frozen_links.json: python -m tests.frozen "knn?k=9" records one more."""

import json
import sys

from core.practice.catalog import generate_exercise
from core.practice.worksheet import Worksheet, generate_variants
from pages.lessons.practice.labels import translate_exercise
from tests.helpers.app import FROZEN_LINKS_PATH, capture_parameters


def load_frozen_links():
    return json.loads(FROZEN_LINKS_PATH.read_text(encoding="utf-8"))


def get_answers(*exercises):
    return [
        question.answer for exercise in exercises for question in translate_exercise("en", exercise).questions
    ]


def record_link(link):
    """Return every parameter that `link` reads, defaults included, and its metrics or exercise answers."""
    app, parameters = capture_parameters(link)
    values = {name: value for name, (_, value) in parameters.items()}
    if "secret" in values:
        sheets = generate_variants(
            Worksheet(values["secret"], values["kinds"], values["count"]), values["variants"]
        )
        results = get_answers(*(exercise for sheet in sheets for exercise in sheet))
    elif link.startswith("practice") and "kind" in values:
        results = get_answers(generate_exercise(values["kind"], values["seed"]))
    else:
        results = [metric.value for metric in app.metric]
    serialized = {name: parameter.serialize(value) for name, (parameter, value) in parameters.items()}
    return {"settings": serialized, "results": results}


if __name__ == "__main__":
    links = load_frozen_links() | {link: record_link(link) for link in sys.argv[1:]}
    lines = (
        f"{json.dumps(link)}: {json.dumps(entry, ensure_ascii=False)}"
        for link, entry in sorted(links.items())
    )
    FROZEN_LINKS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
