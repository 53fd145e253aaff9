"""The map in pixel art: camera, terrain, and the layers drawn on it."""
