from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language

from plagiarism_site.accounts.views import account, audit, class_lists, entrance, groups, users

urlpatterns = [
    path("login/", entrance.SignIn.as_view(), name="login"),
    path("logout/", login_not_required(auth.LogoutView.as_view()), name="logout"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("register/", entrance.register, name="register"),
    path("setup/<token>/", entrance.first_administrator, name="first_administrator"),
    path("password/<uidb64>/<token>/", entrance.PasswordLink.as_view(), name="password_link"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="change_password"),
    path("account/first-password/", account.choose_password, name="choose_password"),
    path("account/tokens/", account.add_token, name="add_token"),
    path("account/tokens/<int:pk>/revoke/", account.remove_token, name="revoke_token"),
    path("admin/users/", users.users, name="admin_users"),
    path("admin/users/new/", users.new_user, name="admin_new_user"),
    path("admin/users/list/", class_lists.upload_list, name="admin_class_list"),
    path("admin/users/list/confirm/", class_lists.confirm_list, name="admin_enrol"),
    path("admin/users/<int:pk>/", users.edit_user, name="admin_user"),
    path("admin/users/<int:pk>/password/", users.reset_password, name="admin_reset_password"),
    path("admin/users/<int:pk>/delete/", users.delete_user, name="admin_delete_user"),
    path("admin/groups/", groups.groups, name="admin_groups"),
    path("admin/groups/<int:pk>/", groups.group, name="admin_group"),
    path("admin/groups/<int:pk>/passwords/", groups.group_passwords, name="admin_group_passwords"),
    path("admin/groups/<int:pk>/delete/", groups.delete_group, name="admin_delete_group"),
    path("admin/audit/", audit.audit_log, name="admin_audit"),
]
