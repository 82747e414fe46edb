"""The entry script of the linear regression lesson."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.regression.views import (
        feature_engineering,
        manual_line,
        multiple_features,
        normal_equations,
    )

lesson_page.render_lesson(
    "regression",
    line=manual_line.render_view,
    several=multiple_features.render_view,
    exact=normal_equations.render_view,
    engineered=feature_engineering.render_view,
)
