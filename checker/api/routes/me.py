from typing import Literal

from ninja import Router

from checker.api.schemas import Out
from checker.roles import role_of
from files.web import Request

router = Router(tags=["account"])


class Me(Out):
    username: str
    name: str
    role: Literal["member", "reviewer", "administrator"]


@router.get("/me", response=Me, summary="Whose token this is")
def show_me(request: Request) -> dict[str, str]:
    return {"username": request.user.username, "name": request.user.first_name, "role": role_of(request.user).value}
