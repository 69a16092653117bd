from django.urls import path

from checker.operations import views

urlpatterns = [
    path("health", views.health, name="health"),
    path("admin/", views.admin, name="admin"),
    path("admin/status/", views.status, name="admin_status"),
    path("admin/settings/", views.policy, name="admin_policy"),
    path("admin/erase/", views.erase, name="admin_erase"),
    path("admin/erase/quoted/", views.erase_quoted, name="admin_erase_quoted"),
]
