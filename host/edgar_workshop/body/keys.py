"""The key of each glued joint, in cross-section. The parts and the test print are made of these."""

from manifold3d import CrossSection, JoinType


def chamfered(length: float, width: float, corner: float) -> CrossSection:
    across, along = (length - 2 * corner, width), (length, width - 2 * corner)
    return (CrossSection.square(across, True) + CrossSection.square(along, True)).hull()


def widened(outline: CrossSection, by: float) -> CrossSection:
    return outline.offset(by, JoinType.Miter)


PEG = CrossSection.circle(1.8, 32)  # on each leg
GEM_PLUG = chamfered(9, 10.2, 0.8)
NECK = chamfered(10.4, 11, 1)
WING_TAB = CrossSection.square((12, 3.6), True)
FLAME_ROOT = chamfered(8.2, 13.4, 2)  # high, and wide

KEYS = {"leg": PEG, "gem": GEM_PLUG, "neck": NECK, "wing": WING_TAB, "flame": FLAME_ROOT}
