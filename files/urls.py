from django.urls import path

from files.views import browse, change

urlpatterns = [
    path("files/", browse.folder, name="files"),
    path("files/favourites/", browse.favourites, name="favourites"),
    path("files/trash/", browse.trash, name="trash"),
    path("files/trash/empty/", change.empty_trash, name="empty_trash"),
    path("files/upload/", change.upload, name="upload_files"),
    path("files/new-folder/", change.new_folder, name="new_folder"),
    path("files/download/", change.download, name="download_files"),
    path("files/move/", change.move, name="move_files"),
    path("files/delete/", change.discard, name="delete_files"),
    path("files/restore/", change.restore, name="restore_files"),
    path("files/erase/", change.erase, name="erase_files"),
    path("files/folders/<int:pk>/", browse.folder, name="folder"),
    path("files/folders/<int:pk>/upload/", change.upload, name="upload_into"),
    path("files/folders/<int:pk>/new-folder/", change.new_folder, name="new_folder_in"),
    path("files/folders/<int:pk>/rename/", change.rename_folder, name="rename_folder"),
    path("files/<int:pk>/", browse.document, name="document"),
    path("files/<int:pk>/download/", change.download_document, name="download_document"),
    path("files/<int:pk>/rename/", change.rename_document, name="rename_document"),
    path("files/<int:pk>/favourite/", change.favourite, name="favourite"),
]
