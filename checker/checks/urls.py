from django.urls import path

from checker.checks.views import history, new

urlpatterns = [
    path("", new.upload, name="home"),
    path("paste/", new.paste, name="paste"),
    path("compare/", new.compare, name="compare"),
    path("check-files/", new.from_files, name="check_files"),
    path("check-sample/", new.sample, name="check_sample"),
    path("checks/", history.checks, name="checks"),
    path("checks/<int:pk>/", history.check, name="check"),
    path("checks/<int:pk>/cancel/", history.cancel, name="check_cancel"),
    path("checks/<int:pk>/retry/", history.retry, name="check_retry"),
    path("checks/<int:pk>/delete/", history.delete, name="check_delete"),
    path("checks/batches/", history.batches, name="batches"),
    path("checks/batches/<int:pk>/", history.batch, name="batch"),
    path("checks/batches/<int:pk>/cancel/", history.cancel_batch, name="batch_cancel"),
    path("checks/batches/<int:pk>/delete/", history.delete_batch, name="batch_delete"),
]
