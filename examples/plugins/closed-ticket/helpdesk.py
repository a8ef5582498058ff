"""A help desk on Django's admin, for the closed-ticket plugins. It serves at $PORT, and forgets all when it stops.

A closed ticket is read-only. With BUG=1 that rule is missing. Sign in as agent with agent-pass-2026.
"""

import os
import sys
import tempfile

import django
from django.conf import settings

folder = tempfile.TemporaryDirectory()
settings.configure(
    DEBUG=True,
    SECRET_KEY="only for this example",
    ROOT_URLCONF=__name__,
    STATIC_URL="static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder.name}/db"}},
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    INSTALLED_APPS=[
        f"django.contrib.{it}" for it in ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
)
django.setup()

from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.db import connection, models
from django.http import HttpRequest
from django.urls import path


class Ticket(models.Model):
    id = models.AutoField(primary_key=True)
    subject = models.CharField(max_length=200)
    status = models.CharField(max_length=10, choices=[("open", "Open"), ("closed", "Closed")], default="open")

    class Meta:
        app_label = "admin"

    def __str__(self) -> str:
        return str(self.subject)


@admin.register(Ticket)
class TicketAdmin(admin.ModelAdmin):
    list_display = ("subject", "status")

    def get_fields(self, request: HttpRequest, obj: Ticket | None = None) -> list[str]:
        return ["subject", "status"] if obj else ["subject"]

    def has_change_permission(self, request: HttpRequest, obj: Ticket | None = None) -> bool:
        return obj is None or obj.status != "closed" or bool(os.environ.get("BUG"))


admin.site.unregister([Group, User])
urlpatterns = [path("desk/", admin.site.urls)]

call_command("migrate", verbosity=0)
with connection.schema_editor() as editor:
    editor.create_model(Ticket)
User.objects.create_superuser("agent", password="agent-pass-2026")
Ticket.objects.create(subject="The printer on floor 2 is out of toner")
sys.exit(call_command("runserver", os.environ.get("PORT", "8000"), use_reloader=False))
