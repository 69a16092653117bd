from django.urls import include, path

handler400 = "plagiarism_site.security.refusals.bad_request"
handler403 = "plagiarism_site.security.refusals.forbidden"
handler404 = "plagiarism_site.security.refusals.not_found"
handler500 = "plagiarism_site.security.refusals.server_error"

urlpatterns = [
    path("", include("plagiarism_site.accounts.urls")),
    path("", include("files.urls")),
    path("", include("checker.checks.urls")),
    path("", include("checker.corpus.urls")),
    path("", include("checker.reports.urls")),
    path("", include("checker.assignments.urls")),
    path("", include("checker.matching.urls")),
    path("", include("checker.operations.urls")),
    path("", include("checker.api.urls")),
]
