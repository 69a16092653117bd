from django.urls import path

from checker.assignments.views import admin, member, reviewer, uploading
from checker.overview.views import batch_overview

urlpatterns = [
    path("assignments/", member.assignments, name="assignments"),
    path("assignments/new/", reviewer.new_assignment, name="new_assignment"),
    path("assignments/<int:pk>/", member.assignment, name="assignment"),
    path("assignments/<int:pk>/hand-in/", member.hand_in, name="hand_in"),
    path("assignments/<int:pk>/settings/", reviewer.assignment_settings, name="assignment_settings"),
    path("assignments/<int:pk>/open/", reviewer.open_assignment, name="open_assignment"),
    path("assignments/<int:pk>/delete/", reviewer.delete_assignment, name="delete_assignment"),
    path("assignments/<int:pk>/cross-check/", reviewer.cross_check, name="assignment_cross_check"),
    path("assignments/<int:pk>/drafts/<int:check>/", reviewer.drafts, name="assignment_drafts"),
    path("assignments/<int:pk>/library/", reviewer.assignment_to_library, name="assignment_to_library"),
    path("assignments/<int:pk>/results.xlsx", reviewer.assignment_excel, name="assignment_excel"),
    path("assignments/<int:pk>/reports.zip", reviewer.assignment_pdfs, name="assignment_pdfs"),
    path("assignments/<int:pk>/upload/", uploading.upload_work, name="upload_work"),
    path("assignments/<int:pk>/authors/", uploading.name_authors, name="name_authors"),
    path("admin/assignments/", admin.admin_assignments, name="admin_assignments"),
    path("admin/assignments/<int:pk>/hand-over/", admin.hand_over, name="hand_over"),
    path("batches/<int:pk>/overview/", batch_overview, name="batch_overview"),
]
