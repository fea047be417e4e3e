"""Greedy play: legal moves, the closing rule, strategies and whole games."""
