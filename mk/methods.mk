# `make methods` has `choose` write the catalogue's portable headers again. Correct rounding at every
# float takes many sweeps to tune, so it needs a GPU. Record the catalogue afterwards.

CHOOSE = $(PROGRAM) choose --backend gpu --portable --family polynomials --name $(1) -o kernels/methods/$(1).h
ROUNDED := --max-ulp 0.5 --require bounded,exact

.PHONY: methods
methods: $(PROGRAM)
	$(call CHOOSE,rounded_sinf) $(ROUNDED)
	$(call CHOOSE,rounded_cosf) $(ROUNDED) --fn cos
	$(call CHOOSE,rounded_sincosf) $(ROUNDED) --fn sincos
	$(call CHOOSE,faithful_sincosf) --max-ulp 0.95 --range -105615:105615 --fn sincos
	$(call CHOOSE,faithful_sin) --max-ulp 0.95 --range -2^20:2^20 --type f64
	$(call CHOOSE,faithful_cos) --max-ulp 0.95 --range -2^20:2^20 --type f64 --fn cos
