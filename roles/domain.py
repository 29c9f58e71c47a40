from core.domains import Domain
from roles import activity, api, personal_data
from roles.models import RoleUserGrant

DOMAIN = Domain(
    name="roles",
    routes=api.urlpatterns,
    activity=activity.RoleActivity,
    activity_wording=activity.WORDING,
    routine_activity=activity.ROUTINE,
    export=personal_data.export,
    erase=personal_data.erase,
    grants=[RoleUserGrant],
)
