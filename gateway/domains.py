"""What each domain offers the gateway, listed in one place."""

from intentions import personal_data as intentions_data
from intentions import tools as intention_tools
from materials import personal_data as materials_data
from materials import tools as material_tools
from preferences import personal_data as preferences_data
from preferences import tools as preference_tools
from roles import personal_data as roles_data

TOOLS = [*preference_tools.TOOLS, *material_tools.TOOLS, *intention_tools.TOOLS]
EXPORTERS = [preferences_data.export, roles_data.export, materials_data.export, intentions_data.export]
# Materials go last, so that the intentions which go with them are counted once, as the person's own.
ERASERS = [preferences_data.erase, roles_data.erase, intentions_data.erase, materials_data.erase]
