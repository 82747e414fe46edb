"""The entry script of the lesson 'Neural networks'."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.neural_network.views import gates, training

lesson_page.render_lesson(
    "neural_network",
    neuron=gates.render_neuron_view,
    hidden=gates.render_hidden_view,
    training=training.render_view,
)
