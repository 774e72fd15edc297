# Each target installs its missing dependencies, except GCC and CMake. All output goes under build/.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VENV := $(CURDIR)/build/venv
PYTHON := $(VENV)/bin/python
CXX_FILES = $(shell find bench cli cmake examples include python src tests -name '*.[ch]pp')

export CMAKE_GENERATOR := Ninja
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
# With the same compiler name and relative paths, the wheel reuses the release objects in ccache.
export CXX
export CCACHE_BASEDIR := $(CURDIR)
export PIP_DISABLE_PIP_VERSION_CHECK := 1

# $(call build,DIRECTORY,OPTIONS)
build = cmake -S . -B build/$(1) --log-level=WARNING $(2) && cmake --build build/$(1)
DEVELOP := -DBRUSHFIRE_STRICT=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
SANITIZE := $(DEVELOP) -DBRUSHFIRE_TESTS=ON -DBRUSHFIRE_FILES=OFF -DCMAKE_BUILD_TYPE=None
CTEST := ctest -j$(JOBS) --output-on-failure --no-tests=error --test-dir
# Makes the Clang tools use the libstdc++ of $(CXX) instead of the system's.
CLANG_GCC_FLAG = --gcc-install-dir=$(dir $(shell $(CXX) -print-libgcc-file-name))

.NOTPARALLEL:
.PHONY: demo test test-cpp test-instructions test-python lint sanitize fuzz format bench release \
  wheel tools check-toolchain

demo: check-toolchain
	@scripts/install-packages build
	$(call build,demo)
	build/demo/brushfire distance examples/rooms.txt

test: test-cpp test-instructions test-python lint sanitize

# The tests of the GPU engine run on the host, and also compile each kernel with NVRTC.
test-cpp: release
	BRUSHFIRE_REAL_NVRTC=$$(find $(VENV) -name libnvrtc.so.13) $(CTEST) build/release

# `make test-instructions ARGS=--update` rewrites the limits from the measured counts.
test-instructions: release
	$(PYTHON) bench/instructions/check_limits.py build/release/brushfire_instructions $(ARGS)

# The tests run on the installed wheel and the installed CMake package, as users do.
test-python: release wheel
	rm -rf build/prefix && cmake --install build/release --prefix build/prefix >/dev/null
	PATH="$(VENV)/bin:$$PATH" CMAKE_PREFIX_PATH="$(CURDIR)/build/prefix" $(PYTHON) -m pytest

# Kernels are linted once, for the SIMD target with the most target-specific code. The last four
# flags override those of each target, so that one precompiled header fits every file.
TIDY_FLAGS = $(CLANG_GCC_FLAG) -DHWY_COMPILE_ONLY_STATIC \
  $(if $(filter x86_64,$(shell uname -m)),-march=skylake-avx512) \
  -O0 -fPIC -fvisibility=hidden -ffp-contract=off
lint: release
	clang-format-22 --dry-run --Werror $(CXX_FILES)
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m ruff check .
	$(PYTHON) -m mypy
	echo '#include <bits/stdc++.h>' >build/std.hpp
	clang++-22 -std=c++23 $(TIDY_FLAGS) -fpch-instantiate-templates -o build/std.pch build/std.hpp
	run-clang-tidy-22 -j$(JOBS) -quiet -hide-progress -p build/release '^(?!.*/nanobind/src/)' \
	  $(addprefix -extra-arg=,$(TIDY_FLAGS) -include-pch $(CURDIR)/build/std.pch)

sanitize: tools
	$(call build,address,$(SANITIZE) -DCMAKE_CXX_FLAGS="-O1 -D_GLIBCXX_ASSERTIONS \
	  -fsanitize=address -fsanitize=undefined -fsanitize=float-cast-overflow -fno-sanitize-recover=all")
	BRUSHFIRE_TEST_SCALE=0.4 $(CTEST) build/address
	$(call build,thread,$(SANITIZE) -DBRUSHFIRE_ONE_TARGET=ON -DCMAKE_CXX_FLAGS="-O1 -fsanitize=thread")
	setarch -R $(CTEST) build/thread -R Threads

FUZZ_SECONDS ?= 600
fuzz: tools
	@scripts/install-packages build libclang-rt-22-dev
	$(call build,fuzz,-DBRUSHFIRE_FUZZ=ON -DBRUSHFIRE_CLI=OFF -DBRUSHFIRE_ONE_TARGET=ON \
	  -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$(CLANG_GCC_FLAG) -O1 \
	  -fsanitize=fuzzer-no-link -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all \
	  -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION")
	$(PYTHON) tests/fuzz/seeds.py build/fuzz/corpus
	cd build/fuzz && ls corpus | xargs -P$(JOBS) -I{} env FUZZED_READER={} tests/fuzz/fuzz_readers \
	  corpus/{} -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -verbosity=0 -print_final_stats=1

format: tools
	clang-format-22 -i $(CXX_FILES)
	$(PYTHON) -m ruff format .

# `make bench ONLY="unit Berlin"` runs one suite, or some of its cases.
bench: release wheel
	$(PYTHON) -m pip install -q --group bench
	build/release/brushfire_bench $(ONLY)
	$(PYTHON) bench/peers $(ONLY)

release: tools
	$(call build,release,$(DEVELOP) -DBRUSHFIRE_TESTS=ON -DBRUSHFIRE_BENCH=ON -DBRUSHFIRE_PYTHON=ON \
	  -DPython_EXECUTABLE=$(PYTHON) -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)

wheel: tools
	rm -rf build/dist build/wheel
	CMAKE_ARGS="$(DEVELOP)" $(PYTHON) -m pip wheel -q --no-build-isolation --no-deps \
	  -Cbuild-dir=build/wheel -w build/dist .
	$(PYTHON) -m pip install -q --force-reinstall --no-deps build/dist/*.whl

check-toolchain:
	@scripts/check-toolchain

tools: $(VENV)/ready

$(VENV)/ready: pyproject.toml scripts/install-packages | check-toolchain
	@scripts/install-packages develop
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install -q 'pip>=25.1'
	$(PYTHON) -m pip install -q --group test
	touch $@
