from materials.models.collections import Collection, CollectionGroupGrant, ReviewPolicy, Segment, Withdrawal
from materials.models.extractions import Extraction, Passage
from materials.models.materials import (
    Acceptance,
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
    "Acceptance",
    "Authorisation",
    "Candidate",
    "Collection",
    "CollectionGroupGrant",
    "Extraction",
    "Lifetime",
    "Material",
    "MaterialGroupGrant",
    "MaterialQuerySet",
    "MaterialUserGrant",
    "ParseStatus",
    "Passage",
    "Publication",
    "ReviewPolicy",
    "Scope",
    "Segment",
    "Target",
    "Withdrawal",
]
