"""A checkbox whose state does not rely on colour."""

from textual.content import Content
from textual.widgets import Checkbox


class TickBox(Checkbox):
    @property
    def _button(self) -> Content:
        return Content.styled("[x]", "$text-success") if self.value else Content("[ ]")
