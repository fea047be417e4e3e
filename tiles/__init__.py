"""Tiles, sets and boards: reading them from pixels and files, and drawing them."""
