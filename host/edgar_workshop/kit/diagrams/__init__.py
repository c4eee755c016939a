"""Diagrams that the kit prints and the build guide shows."""
