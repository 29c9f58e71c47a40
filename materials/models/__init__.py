from materials.models.extractions import Extraction, Passage
from materials.models.materials import (
    Lifetime,
    Material,
    MaterialGroupGrant,
    MaterialQuerySet,
    MaterialUserGrant,
    ParseStatus,
    Publication,
    Scope,
)
from materials.models.uses import Authorisation, Candidate, Target

__all__ = [
    "Authorisation",
    "Candidate",
    "Extraction",
    "Lifetime",
    "Material",
    "MaterialGroupGrant",
    "MaterialQuerySet",
    "MaterialUserGrant",
    "ParseStatus",
    "Passage",
    "Publication",
    "Scope",
    "Target",
]
