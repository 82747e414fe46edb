"""The entry script of the six double lessons, and of the overview of a teacher's own lesson."""

from functools import partial

from pages.runtime.process import lock_lesson_imports
from pages.ui import course, lesson_page
from pages.ui.own_lesson import slideshow

with lock_lesson_imports():
    from pages.lessons.course.views import own_plan, plan

if own_plan_id := slideshow.find_own_plan_id():
    own_plan.render_page(own_plan_id)
else:
    views = {plan_id: partial(plan.render_view, plan_id) for plan_id in course.get_views_by_plan()}
    lesson_page.render_lesson(course.PAGE_ID, **views)
