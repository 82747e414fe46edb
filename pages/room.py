"""The entry script of the live room. A member's page must not wait for the lessons' libraries."""

from functools import partial

from pages.lessons.room.views import entrance, member
from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page
from pages.ui.room.screens import PAGE_ID

t = lesson_page.enter_page(PAGE_ID)
if member.is_requested():
    member.render_page(t)
else:
    with lock_lesson_imports():
        from pages.lessons.room.views import competition, results, table

    lesson_page.render_lesson(
        PAGE_ID,
        table=partial(entrance.render_host_view, table.render_view),
        competition=partial(entrance.render_host_view, competition.render_view),
        results=partial(entrance.render_host_view, results.render_view),
    )
