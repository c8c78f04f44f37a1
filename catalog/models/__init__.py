"""`Part` with one child table for each kind, the history and the catalog's settings."""

from catalog.models.case import Case, FanMount, RadiatorMount, RiserMount
from catalog.models.change import Change
from catalog.models.components import Accessory, Cooler, Cpu, Memory, Other, Psu, Storage
from catalog.models.gpu import Gpu
from catalog.models.part import Part
from catalog.models.photo import PartPhoto
from catalog.models.platforms import (
    M2Socket,
    Motherboard,
    PcieSwitch,
    Server,
    SharingEffect,
    SharingRule,
    Slot,
)
from catalog.models.settings import CatalogSettings
