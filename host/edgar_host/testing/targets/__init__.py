"""The targets. `kinds` lists them all; only the model's class lies below, in `edgar_sim.model`,
since `edgar_sim.Dragon` needs no host."""
