"""The target `rig:PORT`: its circuit, its link, its measurements, and an emulated rig."""
