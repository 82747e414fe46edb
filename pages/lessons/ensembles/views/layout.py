"""The chart layout that all views share."""

from pages.charts.spec import ChartSpec
from pages.ui import figure


def render_charts(main_chart: ChartSpec, detail_chart: ChartSpec, score_chart: ChartSpec) -> None:
    """Render the drawable `main_chart` on the left, and `detail_chart` above `score_chart` on the right."""
    left, right = figure.create_columns(5, 4)
    with left:
        figure.render_drawable_chart(main_chart)
    with right:
        figure.render_chart(detail_chart, key="detail")
        figure.render_chart(score_chart)
