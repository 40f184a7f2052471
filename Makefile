# A front for CMake and the scripts. `make bench DATA=folder` adds the checks on labelled data.
BUILD ?= build
JOBS := $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all demo test lint bench clean

all:
	@scripts/install build
	@cmake -S . -B $(BUILD) $(OPTIONS) --log-level=WARNING
	@cmake --build $(BUILD) --parallel $(JOBS) -- --no-print-directory

demo: all
	$(BUILD)/sayso decide examples/triage.json

test:
	@scripts/install build test
	@$(MAKE) --no-print-directory all OPTIONS="-DSAYSO_TESTS=ON $(OPTIONS)"
	@scripts/test $(BUILD)

lint:
	@scripts/install build test lint
	@scripts/lint

bench:
	@scripts/install build test bench
	@$(MAKE) --no-print-directory all OPTIONS=-DSAYSO_TESTS=ON
	@scripts/bench $(DATA)

clean:
	rm -rf build
