"""Circuits as data. Diagrams, parts lists, solder joints and simulations are made from these."""
