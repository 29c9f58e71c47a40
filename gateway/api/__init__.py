from gateway.api import agents, confirmations, personal_data, records, reference, rounds, sessions, tools
from intentions import api as intentions
from materials import api as materials
from preferences import api as preferences
from roles import api as roles

urlpatterns = [
    route
    for module in (
        rounds,
        tools,
        sessions,
        agents,
        confirmations,
        personal_data,
        records,
        preferences,
        roles,
        materials,
        intentions,
        reference,
    )
    for route in module.urlpatterns
]
