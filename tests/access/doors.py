"""Who may use each URL. A new URL needs a line here: its name, who gets in, and what goes in its path.

Words in the path and in `data` that are names in `World.things` stand for those things' ids.
"""

from dataclasses import dataclass, field

OWNER = frozenset({"owner"})
ADMINISTRATOR = frozenset({"administrator"})
REVIEWERS = OWNER | ADMINISTRATOR | {"colleague"}
CLASS = OWNER | {"colleague", "pupil"}
SIGNED_IN = REVIEWERS | {"pupil", "stranger"}
ANYONE = SIGNED_IN | {"anonymous"}
NOBODY = frozenset()
WITH_PUPIL = OWNER | {"pupil"}
READERS = CLASS | ADMINISTRATOR


@dataclass(frozen=True)
class Door:
    name: str
    allowed: frozenset[str]
    path: tuple[str, ...] = ()
    data: dict = field(default_factory=dict)


def door(name, allowed, /, *path, **data):
    return Door(name, allowed, path, data)


def doors(names, allowed, *path, **data):
    return [Door(name, allowed, path, data) for name in names.split()]


PAGES = [
    *doors("login logout set_language verify health api_docs", ANYONE),
    door("verify_report", ANYONE, "number"),
    door("password_link", ANYONE, "MQ", "guessed"),
    door("register", NOBODY),
    door("first_administrator", NOBODY, "guessed"),
    # Accounts and the admin panel
    *doors("account change_password choose_password add_token", SIGNED_IN),
    door("revoke_token", OWNER, "token"),
    *doors("admin admin_status admin_policy admin_erase admin_audit", ADMINISTRATOR),
    door("admin_erase_quoted", ADMINISTRATOR, origin="quoted"),
    *doors("admin_users admin_new_user admin_class_list admin_enrol admin_groups", ADMINISTRATOR),
    *doors("admin_user admin_reset_password admin_delete_user", ADMINISTRATOR, "owner"),
    *doors("admin_group admin_group_passwords admin_delete_group", ADMINISTRATOR, "group"),
    # Files
    *doors("files favourites trash empty_trash upload_files new_folder", SIGNED_IN),
    *doors("download_files move_files delete_files check_files", OWNER, documents="document"),
    *doors("download_files move_files delete_files check_files", OWNER, folders="folder"),
    *doors("restore_files erase_files", OWNER, documents="trashed"),
    *doors("folder upload_into new_folder_in rename_folder", OWNER, "folder"),
    *doors("document download_document rename_document favourite", OWNER, "document"),
    # Checks and reports
    *doors("home paste compare check_sample checks batches", SIGNED_IN),
    *doors("check check_cancel check_retry check_delete report report_review report_word", OWNER, "check"),
    *doors("check report report_word", WITH_PUPIL, "official"),
    *doors("check_cancel check_retry check_delete report_review", OWNER, "official"),
    door("report_match", OWNER, "check", "1"),
    door("report_pdf", OWNER, "check", "summary"),
    door("report_pdf", WITH_PUPIL, "official", "summary"),
    *doors("batch batch_cancel batch_delete batch_excel batch_pdfs batch_overview batch_to_library", OWNER, "batch"),
    door("review_pairs", REVIEWERS),
    # Libraries
    *doors("libraries new_library", SIGNED_IN),
    *doors("admin_libraries new_site_library load_samples", ADMINISTRATOR),
    *doors("library library_settings delete_library add_sources delete_sources", OWNER, "library"),
    *doors("library_settings delete_library add_sources delete_sources", ADMINISTRATOR, "readable"),
    door("library", READERS, "readable"),
    door("library", ADMINISTRATOR, "closed"),
    *doors("source download_source edit_source", OWNER, "source"),
    *doors("source download_source", READERS, "readable_source"),
    *doors("source download_source edit_source erase_source", ADMINISTRATOR, "closed_source"),
    door("edit_source", ADMINISTRATOR, "readable_source"),
    door("erase_source", NOBODY, "source"),
    # Assignments
    door("assignments", SIGNED_IN),
    door("new_assignment", REVIEWERS),
    door("assignment", CLASS, "assignment"),
    door("hand_in", CLASS - OWNER, "assignment"),
    *doors("assignment_settings open_assignment delete_assignment assignment_cross_check", OWNER, "assignment"),
    *doors("assignment_to_library assignment_excel assignment_pdfs upload_work name_authors", OWNER, "assignment"),
    door("assignment_drafts", OWNER, "assignment", "official"),
    door("admin_assignments", ADMINISTRATOR),
    door("hand_over", ADMINISTRATOR, "assignment"),
    # Matching and models
    *doors("similarity mark_pair search mark_result", SIGNED_IN),
    door("mark_result", OWNER, query="河道", source="source", start=0, end=9, right="True"),
    door("library_duplicates", OWNER, "library"),
    *doors("library_duplicates merge_duplicates", ADMINISTRATOR, "readable"),
    *doors("admin_models register_model remove_reranker", ADMINISTRATOR),
    *doors("admin_model try_model activate_model delete_model", ADMINISTRATOR, "model"),
    door("prepare_model", ADMINISTRATOR, "failed_model"),
    door("roll_back_model", ADMINISTRATOR, "rollout"),
]

# The API's operations, by their ids in the schema.
API = [
    *doors("show_me list_files list_folders list_libraries list_checks list_batches", SIGNED_IN),
    *doors("upload_file create_folder create_library compare_texts mark_pair", SIGNED_IN),
    *doors("create_check upload_check create_comparison create_batch", SIGNED_IN),
    *doors("list_files list_folders", OWNER, folder="folder"),
    door("create_folder", OWNER, name="new", folder="folder"),
    *doors("show_file download_file change_file delete_file", OWNER, "document"),
    *doors("change_folder delete_folder", OWNER, "folder"),
    *doors("show_library change_library delete_library list_sources add_sources", OWNER, "library"),
    *doors("change_library delete_library add_sources", ADMINISTRATOR, "readable"),
    *doors("show_library list_sources", READERS, "readable"),
    door("show_library", SIGNED_IN, "closed"),
    door("list_sources", ADMINISTRATOR, "closed"),
    door("search_library", OWNER, "library", query="河道"),
    door("search_library", ADMINISTRATOR, "closed", query="河道"),
    door("mark_result", OWNER, query="河道", source="source", start=0, end=9, right=True),
    *doors("show_source change_source delete_source", OWNER, "source"),
    door("show_source", READERS, "readable_source"),
    *doors("show_source change_source delete_source", ADMINISTRATOR, "closed_source"),
    *doors("show_check cancel_check rerun_check delete_check show_report download_word", OWNER, "check"),
    door("download_pdf", OWNER, "check", kind="summary"),
    *doors("show_check show_report", WITH_PUPIL, "official"),
    *doors("cancel_check rerun_check delete_check", OWNER, "official"),
    door("add_decision", OWNER, "official", verdict="confirm", match=1),
    *doors("show_batch cancel_batch delete_batch download_excel download_pdfs", OWNER, "batch"),
]
