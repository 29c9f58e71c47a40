from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from core.auth.logins import PageRequest
from core.pages.views import page, paged
from gateway.pages import confirm_list, confirm_rows
from materials.views import shares

SHOWN = 25


@require_safe
def root(request: HttpRequest) -> HttpResponse:
    return redirect("home") if vars(request)["who"] else render(request, "gateway/root.html")


@page("GET")
def waiting(request: PageRequest) -> HttpResponse:
    shown = confirm_list.first_waiting(request.who, SHOWN)[:SHOWN]
    context = {
        "rows": confirm_rows.describe(request.who, shown),
        "total": confirm_list.count_waiting(request.who).total,
        "shares": paged(request, shares.awaiting_acceptance(request.who), SHOWN),
    }
    return render(request, "gateway/waiting.html", context)
