from django.urls import path

from checker.corpus.views import libraries, sources

urlpatterns = [
    path("admin/libraries/", libraries.admin_libraries, name="admin_libraries"),
    path("admin/libraries/new/", libraries.new_site_library, name="new_site_library"),
    path("admin/libraries/samples/", libraries.load_samples, name="load_samples"),
    path("libraries/", libraries.libraries, name="libraries"),
    path("libraries/new/", libraries.new_library, name="new_library"),
    path("libraries/<int:pk>/", sources.library, name="library"),
    path("libraries/<int:pk>/settings/", libraries.library_settings, name="library_settings"),
    path("libraries/<int:pk>/delete/", libraries.delete_library, name="delete_library"),
    path("libraries/<int:pk>/add/", sources.add_sources, name="add_sources"),
    path("libraries/<int:pk>/delete-sources/", sources.delete_sources, name="delete_sources"),
    path("sources/<int:pk>/", sources.source, name="source"),
    path("sources/<int:pk>/download/", sources.download_source, name="download_source"),
    path("sources/<int:pk>/edit/", sources.edit_source, name="edit_source"),
    path("sources/<int:pk>/erase/", sources.erase_source, name="erase_source"),
    path("batches/<int:pk>/library/", libraries.batch_to_library, name="batch_to_library"),
]
