from django import forms
from django.http import HttpRequest

from core.actions import appearance
from core.admin.operations import Done, RowOperation
from core.admin.site import site
from core.admin.tenants import is_current
from core.errors import Invalid
from core.models import Tenant
from core.principal import Standing


@site.operation(Tenant)
class EditAppearance(RowOperation[Tenant]):
    slug = "look"
    title = "Edit look and origins"
    explanation = "How people's pages look, and which applications they lead back to."
    needs = Standing.ADMIN

    @classmethod
    def suits(cls, request: HttpRequest, row: Tenant) -> bool:
        return is_current(request, row)

    def prepare(self) -> None:
        self.fields.update(
            title=forms.CharField(label="Name", required=False, help_text="It heads every page."),
            accent=forms.CharField(
                label="Accent colour",
                required=False,
                help_text="Such as #0b6b5b. Pages darken or lighten it until text is readable.",
            ),
            app_origins=forms.CharField(
                required=False,
                widget=forms.Textarea({"rows": 3}),
                help_text="One a line, such as https://app.example.com or myapp://confirmed. The confirm "
                "form reports to a popup's opener, and follows return_to, only on these.",
            ),
            remove_logo=forms.BooleanField(label="Remove the logo", required=False),
            # Last, because the upload handler reads nothing after a file that it refuses.
            logo=forms.FileField(
                required=False,
                widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
                help_text="PNG, JPEG, WebP or GIF, up to 2 MiB. Empty: the present one stays.",
            ),
        )
        if not self.row.logo:
            del self.fields["remove_logo"]
        origins = "\n".join(self.row.app_origins)
        self.initial = {"title": self.row.title, "accent": self.row.accent, "app_origins": origins}

    def perform(self) -> Done:
        if "upload_refusal" in vars(self.request):
            raise Invalid("logo", appearance.LOGO_RULE)
        given = self.cleaned_data
        without_file = b"" if given.get("remove_logo") else None
        appearance.set_appearance(
            self.who,
            title=given["title"],
            accent=given["accent"],
            logo=given["logo"].open().read(appearance.MOST_LOGO_BYTES + 1) if given["logo"] else without_file,
            app_origins=given["app_origins"].split(),
        )
        return Done("The look and the origins were saved.")
