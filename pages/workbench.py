"""The workbench: the seven steps of a project, on any table."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.workbench.views import compare, data, evaluate, prepare, problem, tune, use

lesson_page.render_lesson(
    "workbench",
    problem=problem.render_view,
    data=data.render_view,
    prepare=prepare.render_view,
    compare=compare.render_view,
    evaluate=evaluate.render_view,
    tune=tune.render_view,
    use=use.render_view,
)
