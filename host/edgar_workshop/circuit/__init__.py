"""Drawings made from a netlist: the wiring diagram and the solder layout."""
