"""Template induction, kernels, learners and decoders. Arrays in, arrays out; no linguistics."""
