"""The entry script of the teacher's tools."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.course.views import builder
    from pages.lessons.practice.views import assign, marking, worksheets

lesson_page.render_lesson(
    "teacher",
    assign=assign.render_view,
    marking=marking.render_view,
    worksheets=worksheets.render_view,
    builder=builder.render_view,
)
