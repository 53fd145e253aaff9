"""The palette, the type scale and the spacing scale. Sizes are in points, before scaling."""

from dataclasses import dataclass
from typing import NamedTuple

Color = tuple[int, int, int]

TIGHT, GAP, PAD, WIDE = 4, 8, 12, 20
CONTROL = 32  # the height of a button
RADIUS = 8


class Type(NamedTuple):
    size: float
    bold: bool = False

    @property
    def leading(self) -> int:
        return round(self.size * 1.4)


SMALL, LABEL = Type(13), Type(13, bold=True)
BODY, STRONG = Type(15), Type(15, bold=True)
FIGURE, TITLE = Type(17, bold=True), Type(19, bold=True)
HEADLINE = Type(28, bold=True)


def rgb(code: int) -> Color:
    return code >> 16, code >> 8 & 255, code & 255


def mix(base: Color, other: Color, share: float) -> Color:
    red, green, blue = (
        round(old + (new - old) * share) for old, new in zip(base, other, strict=True)
    )
    return red, green, blue


@dataclass(frozen=True)
class Theme:
    """Good and bad differ in blue against orange, and each always comes with a sign."""

    name: str
    backdrop: Color
    panel: Color
    raised: Color
    line: Color
    text: Color
    muted: Color
    accent: Color
    good: Color
    bad: Color
    hedge: Color

    @property
    def faint(self) -> Color:
        return mix(self.panel, self.muted, 0.62)

    def wash(self, color: Color, share: float = 0.16) -> Color:
        """A hint of a colour on a panel."""
        return mix(self.panel, color, share)


DARK = Theme(
    "dark",
    backdrop=rgb(0x10141B),
    panel=rgb(0x1A202A),
    raised=rgb(0x28303E),
    line=rgb(0x3A4556),
    text=rgb(0xF0F2F6),
    muted=rgb(0xA2AEBF),
    accent=rgb(0xFFCB57),
    good=rgb(0x56CFCB),
    bad=rgb(0xFF8160),
    hedge=rgb(0xC4A5FF),
)
LIGHT = Theme(
    "light",
    backdrop=rgb(0xE8E4D9),
    panel=rgb(0xFDFCF8),
    raised=rgb(0xEEEAE0),
    line=rgb(0xD2CCBC),
    text=rgb(0x20242C),
    muted=rgb(0x5C6470),
    accent=rgb(0x9A6200),
    good=rgb(0x0A7C86),
    bad=rgb(0xC6401C),
    hedge=rgb(0x7047C8),
)
THEMES = {theme.name: theme for theme in (DARK, LIGHT)}

# What is drawn on the map keeps its colours in both themes, as the map does.
INK, PAPER = rgb(0x1C1922), rgb(0xFFFFFF)
GOLD, EMBER, VIOLET, AQUA = DARK.accent, rgb(0xFF6B47), DARK.hedge, DARK.good
