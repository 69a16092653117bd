from django.urls import include, path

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
