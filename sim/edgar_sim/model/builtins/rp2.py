"""`rp2`, and `_rp2` behind it."""

from types import ModuleType

from edgar_sim.model.builtins import module
from edgar_sim.model.builtins.dma import DMA, Controller
from edgar_sim.model.circuit import Circuit


def rp2_module(dma: Controller, circuit: Circuit) -> ModuleType:
    return module(
        "rp2",
        "Flash PIO PIOASMError StateMachine asm_pio asm_pio_encode",
        bootsel_button=lambda: int(circuit.button_down),
        DMA=type("DMA", (DMA,), {"_controller": dma}),
    )
