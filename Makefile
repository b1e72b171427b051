# make run [DATA=PATH]   build, then train and score both subtasks
# make test | race | lint | test-python | test-platforms   the checks
# make install           the full build with its libraries
# make portable          an archive and a wheel for each platform, without libtorch; make dist adds the full build
# See docs/install.md for LIBTORCH, CUDA and the rest.

CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/hearsay
PREFIX ?= $(HOME)/.local
VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
GOLANGCI_LINT ?= golangci-lint

BUILD := $(if $(filter 1,$(CUDA)),cu130,cpu)
FETCHED := $(CACHE)/libtorch-2.13.0-$(BUILD)
TORCH := $(if $(LIBTORCH),$(abspath $(LIBTORCH)),$(FETCHED))

# gotch links these CUDA libraries even for a CPU; an empty archive satisfies the linker.
ABSENT := cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt c10_cuda torch_cuda
# Go's cache sees these flags but not the header's content: raise the number when compat.h changes.
SHIM := $(CACHE)/gotch-shim-1

# Go compiles gotch's C++ again, for minutes, whenever these change. Every target shares them.
export CGO_CXXFLAGS := -w -include $(SHIM)/compat.h -I$(TORCH)/include -I$(TORCH)/include/torch/csrc/api/include
export CGO_LDFLAGS := -L$(TORCH)/lib -L$(SHIM) -Wl,-rpath,$(TORCH)/lib -Wl,--allow-shlib-undefined
ifeq ($(CUDA),1)
CGO_LDFLAGS += -Wl,--no-as-needed
endif

.PHONY: build run test race lint fuzz bench trainset verdict shipped multilingual fast curve install portable dist test-platforms env toolchain

# These come before cgo's flags. An installed binary then looks in its own folder
# before the cache, and a CUDA build starts without a driver: libtorch.so brings in what it needs.
LINKER := $(CXX) -Wl,-rpath,$$ORIGIN/../lib/hearsay -L$(SHIM)

build: toolchain
	go build -tags libtorch -o bin/pipeline -ldflags '-X hearsay/internal/train/experiment.version=$(VERSION) -extld "$(LINKER)"' ./cmd/pipeline

# The linker lets missing libraries pass, so look for them here, before the minutes of C++.
toolchain: $(SHIM)/compat.h $(TORCH)/lib/libtorch.so
ifeq ($(CUDA),1)
	@test -e $(TORCH)/lib/libtorch_cuda.so || { echo "CUDA=1, but $(TORCH) has no lib/libtorch_cuda.so" >&2; exit 1; }
endif
	@tools/libtorch/needs.sh $(TORCH) $(TORCH)/lib/libtorch.so > /dev/null

$(FETCHED)/lib/libtorch.so:
	go run ./tools/libtorch -build $(BUILD) -zip-sha256 '$(LIBTORCH_SHA256)' \
		$(if $(CONDA_CHANNEL),-channel $(CONDA_CHANNEL)) $(if $(PYPI_FILES),-pypi $(PYPI_FILES)) $(FETCHED)

ifdef LIBTORCH
$(TORCH)/lib/libtorch.so:
	$(error LIBTORCH=$(LIBTORCH) has no lib/libtorch.so; name the unpacked zip's libtorch folder, or a wheel's torch)
endif

$(SHIM)/compat.h:
	mkdir -p $(SHIM)
	for library in $(ABSENT); do printf '!<arch>\n' > $(SHIM)/lib$$library.a; done
	cp tools/libtorch/compat.h $@

RUNS ?= runs/$(if $(DATA),$(firstword $(subst ., ,$(notdir $(abspath $(DATA))))),sample)

run: build
	bin/pipeline run --task A --data '$(or $(DATA),sample)' --out $(RUNS)/a
	bin/pipeline run --task B --data '$(or $(DATA),sample)' --out $(RUNS)/b
	bin/pipeline ensemble $(RUNS)/a $(RUNS)/b --out $(RUNS)/both > /dev/null
	bin/pipeline score $(RUNS)/both/dev-key.json $(RUNS)/both/dev-answer.json
	@$(if $(DATA),,echo "The sample is invented and tiny, so these figures mean nothing. For real ones: make run DATA=PATH")

# Packages are tested side by side, so idle threads must sleep and not spin.
test: toolchain
	OMP_WAIT_POLICY=passive go test -tags libtorch $(TESTFLAGS) ./...

# The packages that start goroutines or serve requests. libtorch is left out, since its C++ would compile again.
CONCURRENT := ./expand ./server $(addprefix ./internal/,bulk desk disksort infer/... match/... model teach)

race:
	HEARSAY_SHARED=/nonexistent go test -race -short $(TESTFLAGS) $(CONCURRENT)

lint: toolchain
	go vet ./...
	go vet -tags libtorch ./...
	$(GOLANGCI_LINT) run --build-tags libtorch ./...

CHECKERS := $(CACHE)/python-venv

# A copy of the list, since the age of a checked-out file says nothing.
python-venv:
	@cmp -s python/requirements-dev.txt $(CHECKERS)/installed || { \
		python3 -m venv --clear $(CHECKERS) && \
		$(CHECKERS)/bin/pip install -q --disable-pip-version-check --no-compile -r python/requirements-dev.txt && \
		cp python/requirements-dev.txt $(CHECKERS)/installed; }

.PHONY: python-venv test-python
test-python: build python-venv
	$(CHECKERS)/bin/ruff check --no-cache .
	$(CHECKERS)/bin/ruff format --no-cache --check .
	cd python && $(CHECKERS)/bin/mypy --cache-dir $(CHECKERS)/mypy src
	cd python && $(CHECKERS)/bin/pytest -q -p no:cacheprovider

FUZZTIME ?= 30s

fuzz: toolchain
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' .); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9]*\).*/\1/p' $$file); do \
			go test -tags libtorch -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$(dirname $$file); \
		done; \
	done

VENV := $(CACHE)/bench-venv
PYTHON ?= $(VENV)/bin/python
OUT ?= bench.json
FULL_RUN ?= runs/bench

$(VENV)/installed: bench/requirements.txt
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install -q --no-compile -r bench/requirements.txt || { rm -rf $(VENV); exit 1; }
	touch $@

bench: build $(if $(filter $(VENV)/%,$(PYTHON)),$(VENV)/installed)
	CGO_ENABLED=0 go build -o bin/pure/pipeline ./cmd/pipeline
	$(CC) -O1 -shared -fPIC -o bin/avx2.so bench/avx2/hide.c
	go run -tags libtorch ./bench -data '$(or $(DATA),rumoureval)' -python $(PYTHON) -out '$(OUT)' -run '$(FULL_RUN)'

FOLDS ?= data/event-folds.tsv
RUMOUREVAL := '$(or $(DATA),rumoureval)'
RUN := bin/pipeline run --data $(RUMOUREVAL)
SET := runs/trainset
extra = $(patsubst %,--extra $(SET)/%.jsonl,$(1))
ENGLISH := $(call extra,written arguments hard-cases twitter15 twitter16 covid-rumour disbelief reddit-agreement)

# These train the models that the binary embeds. EXTRA names the real corpora; see docs/model-card.md.
trainset:
	go run ./tools/trainset -out $(SET) $(EXTRA)

# The first step scores dev. The second learns it too, and PHEME, whose events the first would drop.
shipped: build
	$(RUN) --task A --recipe shipped $(ENGLISH) --set corpus_weights=disbelief:1.5 --out runs/shipped/first
	$(RUN) --data $(SET)/scored.jsonl --task A --recipe shipped --from runs/shipped/first \
		$(ENGLISH) $(call extra,pheme covid-people) $(addprefix --set ,train_on=train+dev epochs=1 rate=3e-4 head_rate=5e-4 watch=false deny_boost=0.25) \
		--set corpus_weights=pheme:0.6,written:0.9,arguments:2,hard-cases:1.5,twitter15:0.15,twitter16:0.15,covid-rumour:0.15,covid-people:0.25,disbelief:0.4,reddit-agreement:0.2 \
		--out runs/shipped/a
	bin/pipeline run --data $(SET)/rumours.jsonl --task B --recipe shipped --set stances=runs/shipped/a --out runs/shipped/b
	rm -rf shipped/run
	mkdir shipped/run
	cp -R $(addprefix runs/shipped/b/,model stances metrics.json) shipped/run/

LANGUAGES := $(call extra,multilingual weibo-ced weibo-covid written arguments)
ENGLISH_REAL := $(call extra,twitter15 twitter16 covid-rumour disbelief)

# The second step leans on written threads, which teach it to tell a witness's side.
multilingual: build
	$(RUN) --task A --recipe multilingual $(LANGUAGES) $(ENGLISH_REAL) \
		--set corpus_weights=multilingual:1.5,weibo-ced:1.25,weibo-covid:1.25,written:0.5,arguments:0.5,twitter15:0.5,twitter16:0.5,covid-rumour:0.4,disbelief:0.5 \
		--out runs/multilingual/first
	$(RUN) --task A --recipe multilingual --from runs/multilingual/first $(LANGUAGES) $(call extra,hard-cases) $(ENGLISH_REAL) \
		$(addprefix --set ,class_power=0.25 rate=5e-4 head_rate=5e-4) \
		--set corpus_weights=multilingual:1.5,weibo-ced:0.6,weibo-covid:0.6,written:1.25,arguments:0.5,hard-cases:1,twitter15:0.15,twitter16:0.15,covid-rumour:0.15,disbelief:0.25 \
		--out runs/multilingual/second
	rm -rf shipped/multilingual
	mkdir shipped/multilingual
	cp -R $(addprefix runs/multilingual/second/,model metrics.json) shipped/multilingual/

fast: build
	$(RUN) --task A --recipe fast $(ENGLISH) --out runs/fast
	rm -rf shipped/fast
	mkdir shipped/fast
	cp -R $(addprefix runs/fast/,model metrics.json) shipped/fast/

# Fits and scores the crowd's rule, and compares the signals of subtask B; see docs/verdict.md.
verdict: build
	for part in fit test; do bin/pipeline predict --json $(SET)/$$part.jsonl > $(SET)/$$part.readings; done
	bin/pipeline predict --json $(RUMOUREVAL) > $(SET)/rumoureval.readings
	go run ./bench/crowd
	go run ./bench/verdict -data $(RUMOUREVAL)

# EXTRA names Twitter15/16, whose labels are the table's first 18,873, in random order of threads.
CURVE := $(addprefix runs/curve/,2500 5000 10000 18873)

curve: build
	mkdir -p runs/curve
	set -e; for run in $(CURVE); do \
		head -n $$(($${run##*/} + 1)) data/model-labelled.tsv > $$run.tsv; \
		$(RUN) --task A --recipe best --folds $(FOLDS) --extra $(EXTRA) --extra $$run.tsv --out $$run \
			$(addprefix --set ,members=1 layers=4 epochs=0 extra_rate=1e-3 corpus_weights= folds_only=true); \
	done
	go run ./bench/curve $(CURVE) > docs/curve.svg

.PHONY: tables
tables:
	go run ./tools/tables

install: build
	tools/dist/bundle.sh $(TORCH) '$(DESTDIR)$(PREFIX)'

PLATFORMS ?= darwin/amd64 darwin/arm64 linux/arm64 windows/amd64 linux/amd64
DIST := hearsay-$(VERSION)-linux-amd64-$(BUILD)
CHECKSUMS := cd dist && sha256sum hearsay-* > SHA256SUMS

portable: python-venv
	rm -rf dist
	tools/dist/build.sh $(VERSION) $(CHECKERS)/bin/python $(PLATFORMS)
	$(if $(PLATFORMS),$(CHECKSUMS))

test-platforms:
	tools/dist/test.sh

dist: build portable
	tools/dist/bundle.sh $(TORCH) dist/$(DIST)
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)
	rm -rf dist/$(DIST)
	$(CHECKSUMS)

# For go commands of your own: eval "$(make -s env)"
env: toolchain
	@echo "export CGO_CXXFLAGS='$(CGO_CXXFLAGS)' CGO_LDFLAGS='$(CGO_LDFLAGS)'"
