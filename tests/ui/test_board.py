"""What keeps a large map quick must not change what is drawn."""

from unittest.mock import Mock

import pygame

from simulator.ui.board import terrain
from simulator.ui.board.terrain import TerrainLayer
from simulator.ui.window import thinned

SEA = {(row, column): "water" for row in range(30) for column in range(30) if (row + column) % 3}


def pixels(surface):
    return pygame.image.tobytes(surface, "RGB")


def test_a_pan_draws_only_the_new_tiles_and_gives_the_same_picture(monkeypatch):
    layer, view = TerrainLayer(), (range(1, 11), range(3, 13), 16)
    layer.picture(SEA, range(10), range(5, 15), 16, 0)
    monkeypatch.setattr(terrain, "tile_at", tiles := Mock(wraps=terrain.tile_at))
    layer.picture(SEA, *view, 0)
    assert tiles.call_count == 100 - 9 * 8
    later = (SEA | {(3, 6): "wall"}, range(10), range(4, 14), 16, 2)
    assert pixels(layer.picture(*later)) == pixels(TerrainLayer().picture(*later))


def test_tiny_cells_are_flat_colours_that_follow_an_edit():
    layer, view = TerrainLayer(), (range(2, 6), range(3, 9), 2, 0)
    assert layer.picture(SEA, *view).get_at((0, 0)) == layer.picture(SEA, *view).get_at((1, 1))
    before = pixels(layer.picture(SEA, *view))
    after = pixels(layer.picture(SEA | {(2, 3): "wall"}, *view))
    assert before[:3] != after[:3]
    assert before[-3:] == after[-3:]


def test_mouse_moves_in_one_frame_become_one_but_never_across_a_click():
    first, second, third = (pygame.Event(pygame.MOUSEMOTION, pos=(at, 0)) for at in range(3))
    click = pygame.Event(pygame.MOUSEBUTTONUP, pos=(1, 0), button=1)
    assert thinned([first, second, click, click, third]) == [second, click, click, third]
