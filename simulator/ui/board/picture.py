"""Still pictures of a world, which need no display."""

from collections.abc import Iterable, Mapping

import numpy as np
import pygame
from numpy.typing import NDArray

from simulator.planning.task import State, facts_of
from simulator.ui.board.board import Board, Odds, likeliest
from simulator.ui.board.terrain import flat_picture
from simulator.ui.kit import art
from simulator.ui.kit.canvas import Canvas
from simulator.ui.kit.theme import BODY, GOLD, PAD
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld, Scene
from simulator.world.spec import Cell

SMALLEST_SPRITE = 7  # pixels, below which a cell is one flat colour


def render_rgb(world: World, state: State, tile: int = 32) -> NDArray[np.uint8]:
    """A state as an array of height × width × 3. A world with no map shows its facts."""
    if isinstance(world, MapWorld):
        scene = world.scene(state)
        surface = picture(scene, tile)
    else:
        surface = _fact_sheet(map(world.task.describe, facts_of(state)))
    return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1), np.uint8)


def picture(scene: Scene, tile: int, sites: Mapping[Cell, Odds] | None = None) -> pygame.Surface:
    """A scene at so many pixels a cell. Each of `sites` is drawn with its likeliest kind."""
    canvas, board = Canvas(pygame.Surface((scene.columns * tile, scene.rows * tile))), Board()
    canvas.scale = tile / 32
    with board.showing(canvas, canvas.bounds, scene, rounded=False):
        for cell, odds in (sites or {}).items():
            board.sprite(art.block_sprite(likeliest(odds)), cell)
        board.things(scene)
        board.sprite("agent-0", scene.agent)
    return canvas.surface


def thumbnail(
    scene: Scene, size: tuple[int, int], sites: Mapping[Cell, Odds] | None = None
) -> pygame.Surface:
    """The largest picture of a scene that fits a size."""
    tile = min(size[0] / scene.columns, size[1] / scene.rows)
    fitted = (max(1, round(scene.columns * tile)), max(1, round(scene.rows * tile)))
    if tile >= SMALLEST_SPRITE:
        return art.resized(picture(scene, art.SPRITE, sites), fitted)
    kinds = {**scene.terrain, **{cell: each[0] for cell, each in scene.blocks.items()}}
    kinds |= {cell: likeliest(odds) for cell, odds in (sites or {}).items()}
    kinds |= {scene.home: "home"} if scene.home else {}
    flat = flat_picture(kinds, (scene.rows, scene.columns))
    flat.set_at(scene.agent[::-1], GOLD)
    return art.resized(flat, fitted)


def _fact_sheet(facts: Iterable[str]) -> pygame.Surface:
    canvas = Canvas(pygame.Surface((640, 480)))
    canvas.surface.fill(canvas.theme.panel)
    canvas.paragraph("  ".join(sorted(facts)), canvas.bounds.inset(PAD), BODY)
    return canvas.surface
