# SPDX-License-Identifier: MIT

# A card with no VM, for any test of the simulator: see rig.h.
SIM_RIG := tests/sim-board/rig.c

SIM_BOARD_TESTS := board mmu fifo engines violations

$(B)/obj/tests/sim-board/%.o: FLAGS += $(SIM_FLAGS)
$(foreach test,$(SIM_BOARD_TESTS),$(call program,$(B)/tests/sim-board/$(test), \
	tests/sim-board/$(test).c $(SIM_RIG) $(SIM_LIB),$(SIM_LDLIBS)))

TEST_PROGRAMS += $(SIM_BOARD_TESTS:%=$(B)/tests/sim-board/%)
TESTS += $(SIM_BOARD_TESTS:%=host@$(B)/tests/sim-board/%)
TESTS += host@tests/sim-board/command.sh host@tests/sim-board/nouveau.sh
TESTS += relume/gt200@tests/sim-board/power-cuts.sh
LONG_TESTS += host@tests/sim-board/nouveau-all.sh

$(B)/obj/tests/sim-board/recovery.o: FLAGS += $(shell pkg-config --cflags libdrm_nouveau)
$(call program,$(B)/tests/sim-board/recovery,tests/sim-board/recovery.c,-ldrm_nouveau -ldrm)
TEST_PROGRAMS += $(B)/tests/sim-board/recovery
TESTS += nouveau/gf100@$(B)/tests/sim-board/recovery
