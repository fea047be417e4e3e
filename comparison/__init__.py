"""Greedy beside exact on one question, and batches of games."""
