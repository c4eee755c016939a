"""Pictures of the circuit, made from its netlist: the schematic, and each step of soldering."""
