# `make help` lists the targets.

# PYTHON is unset by default: an environment that exists is kept, and a new one gets python3.
VENV ?= .venv

export PATH := $(abspath $(VENV))/bin:$(PATH)
export CONTAINERS_CONF := $(CURDIR)/lab/containers.conf
# uv would trust only its own certificates, not the system's.
export UV_SYSTEM_CERTS := 1

SCENARIOS := $(filter-out nova,$(patsubst molecule/%/molecule.yml,%,$(wildcard molecule/*/molecule.yml)))
CORES := oldest newest
BENCHMARKS := $(filter-out benchmarks/_%,$(wildcard benchmarks/*.py))

MAKEFLAGS += --no-print-directory

.PHONY: help setup setup-lab setup-pythons setup-tests demo test test-long test-faults test-nova test-awx test-site test-cluster test-rehearsal
.PHONY: lint lint-python lint-collection pytest molecule bench dist plays reference lock

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-12s %s\n", $$1, $$2 }' Makefile

setup: ## Build .venv with upstep, Ansible, molecule and the linters (PYTHON=, VENV=)
	@scripts/system-packages.sh python
	@scripts/venv.sh "$(VENV)" dev $(PYTHON)

setup-lab: setup
	@scripts/system-packages.sh containers
	@lab/build-base.sh

setup-pythons: setup
	@scripts/venv.sh .venvs/oldest run python3.10
	@scripts/venv.sh .venvs/newest run python3.13
	@scripts/python27.sh

setup-tests: setup-lab setup-pythons
	@scripts/system-packages.sh browser

demo: ## Roll the example templates over three containers
	@echo "The demo installs what is missing of: podman and mmdebstrap with their helpers (apt-get, through sudo"
	@echo "unless you are root), Python packages in $(VENV) and .venvs, and the image localhost/upstep-base."
	@$(MAKE) setup-lab
	@lab/demo/run.sh

test: ## Set up, then run every gate but the long ones below
	@$(MAKE) --jobs=2 setup-tests
	@$(MAKE) lint-python pytest
	@$(MAKE) --jobs=2 --output-sync molecule lint-collection

test-long: setup-tests ## Run the tests that are marked long, and need no lab of their own
	pytest -n 2 --maxschedchunk=1 -m long -rA $(addprefix --ignore=tests/,faults site cluster awx/workflow rehearsal)

test-faults: setup-tests ## Inject every kind of fault, in batches and in a window, on both cores
	pytest -n 3 --maxschedchunk=1 tests/faults

test-nova: setup-lab ## Upgrade a real nova under load
	lab/nova/build.sh
	molecule test -s nova

test-awx: setup-lab dist ## Run the AWX workflow's jobs in an execution environment
	@scripts/venv.sh .venvs/oldest run python3.10
	lab/awx/build.sh dist/upstep-openstack-*.tar.gz
	pytest -v --exitfirst tests/awx/test_document.py tests/awx/workflow

test-site: setup-lab setup-pythons ## Update a Train site from its config-download folder, and undo that (CORES=)
	lab/site/build.sh
	lab/site/fetch-tripleo.sh
	@$(MAKE) --jobs=2 --output-sync $(CORES:%=site-%) site-undo

test-cluster: setup-lab setup-pythons ## Roll real Pacemaker, Galera, RabbitMQ, HAProxy and Ceph under load
	lab/cluster/build.sh
	lab/site/build.sh
	lab/site/fetch-tripleo.sh
	pytest -v -rP --durations=6 tests/cluster

test-rehearsal: setup-lab setup-pythons ## Rehearse TripleO's own roles, also from an installed package
	pytest -v -rP tests/rehearsal

site-undo:
	pytest -v --exitfirst --durations=6 tests/site/test_undo.py

site-%:
	pytest -v --exitfirst --durations=6 tests/site/test_update.py -k $*

lint: lint-python lint-collection ## Run the linters and the collection's checks

lint-python: setup
	ruff check
	ruff format --check
	mypy

lint-collection: setup-pythons dist
	scripts/lint-collection.sh dist/upstep-openstack-*.tar.gz

pytest: setup-tests ## Run the tests under tests/, but not the long ones
	pytest -n 2 --dist worksteal -m 'not long'

molecule: $(SCENARIOS:%=molecule-%) ## Run the short molecule scenarios (SCENARIOS=)

molecule-%: setup-tests
	molecule test -s $*

bench: setup-lab ## Run every benchmark; fail if any misses its target
	@status=0; for benchmark in $(BENCHMARKS); do echo "== $$benchmark"; python $$benchmark || status=1; done; exit $$status

dist: setup ## Build the Galaxy tarball and the wheel in dist/
	rm -f dist/upstep-*
	ansible-galaxy collection build --output-path dist
	python -m build --wheel --no-isolation --outdir dist

plays: setup ## Write the collection's plays from their one source
	python scripts/write-plays.py

reference: setup ## Write the manual's tables of settings and lint rules
	python scripts/write-reference.py

lock: setup ## Bring requirements.lock into line with pyproject.toml
	.venvs/uv/bin/uv pip compile --quiet --universal --python-version 3.10 --no-header --no-annotate \
	  pyproject.toml --group dev --output-file requirements.lock
