"""Trains the network from random weights on an NVIDIA GPU, while the CPU plays the games.

docs/training.md describes the recipe.
"""
