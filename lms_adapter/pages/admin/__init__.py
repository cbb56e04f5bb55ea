"""The admin's pages. They are one blueprint, with a module for each tab."""

from lms_adapter.pages.admin import connections, courses, keys, models, people, status
from lms_adapter.pages.admin.forms import blueprint

__all__ = ["blueprint", "connections", "courses", "keys", "models", "people", "status"]
