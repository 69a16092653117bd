from django.urls import path

from checker.matching import panel, views

urlpatterns = [
    path("matching/", views.similarity, name="similarity"),
    path("matching/mark/", views.mark_pair, name="mark_pair"),
    path("matching/search/", views.search, name="search"),
    path("matching/search/mark/", views.mark_result, name="mark_result"),
    path("libraries/<int:pk>/duplicates/", panel.library_duplicates, name="library_duplicates"),
    path("libraries/<int:pk>/duplicates/merge/", panel.merge, name="merge_duplicates"),
    path("admin/models/", panel.models, name="admin_models"),
    path("admin/models/register/", panel.register, name="register_model"),
    path("admin/models/reranker/remove/", panel.remove_reranker, name="remove_reranker"),
    path("admin/models/rollouts/<int:pk>/undo/", panel.roll_back, name="roll_back_model"),
    path("admin/models/<int:pk>/", panel.model, name="admin_model"),
    path("admin/models/<int:pk>/prepare/", panel.prepare, name="prepare_model"),
    path("admin/models/<int:pk>/trial/", panel.trial, name="try_model"),
    path("admin/models/<int:pk>/activate/", panel.activate, name="activate_model"),
    path("admin/models/<int:pk>/delete/", panel.delete, name="delete_model"),
]
