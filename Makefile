PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test slow oldest lint bench soak paper textbook heuristics advice recipes defaults reference

run: .venv/runs  ## the paper's headline experiment
	$(BIN)/harl run configs/mcar_backward.yaml

test: .venv/develops
	$(BIN)/pytest -n auto -m "not slow"

slow: .venv/box2d  ## the other tests, with the manual's examples and every shipped config
	$(BIN)/pytest -n auto -m slow

oldest: .venv-oldest/ready  ## a quick part of the tests, on the lowest versions allowed
	.venv-oldest/bin/python -m pytest -n auto tests/test_compiler.py tests/test_format.py \
		tests/test_platforms.py tests/test_aggregate.py tests/test_import.py tests/test_recorded.py \
		-k "not test_recorded or custom/ or frozenlake"

lint: .venv/develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/develops .venv-jax/ready .venv-mushroom/mushroom  ## PARTS="peers startup" picks some
	$(BIN)/python -m benchmarks.speed $(PARTS)

soak: .venv/develops  ## kills runs at 100 random moments, and fills the disk
	$(BIN)/python tests/soak.py

paper: .venv/runs  ## the tables and figures of docs/replication.md
	$(BIN)/python -m benchmarks.paper

textbook: .venv/runs  ## eight figures of Sutton and Barto
	$(BIN)/python -m benchmarks.textbook

# PARTS picks tasks, `development`, `held_out`, `every_heuristic` or `thresholds`
heuristics: .venv/box2d $(if $(filter thresholds,$(or $(PARTS),thresholds)),.venv-sb3/ready)  ## the planner against tuned rivals
	$(BIN)/python -m benchmarks.heuristics $(PARTS)

advice: .venv/runs  ## every way of advising, under good, noisy and wrong advice
	$(BIN)/python -m benchmarks.advice

recipes: .venv/box2d  ## other people's environments, from their ids alone and as shipped
	$(BIN)/python -m benchmarks.recipes

defaults: .venv/runs  ## scores candidate defaults across tasks
	$(BIN)/python -m benchmarks.defaults

reference: .venv/develops  ## rewrites the config reference and the tutorial's notebook
	$(BIN)/python docs/make_reference.py
	$(BIN)/python docs/make_notebook.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/develops: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/runs

# Box2D has no wheel, and its build calls SWIG without asking for it.
.venv/box2d: .venv/develops
	$(BIN)/python -m pip install --quiet setuptools swig
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python -m pip install --quiet --no-build-isolation "gymnasium[box2d]"
	touch $@

.venv-oldest/ready: pyproject.toml
	$(PYTHON) -m venv .venv-oldest
	sed -n '/^dependencies/,/^]/s/.*"\(.*\)>=\([0-9.]*\).*/\1==\2/p' $< > .venv-oldest/lowest.txt
	.venv-oldest/bin/python -m pip install --quiet --constraint .venv-oldest/lowest.txt \
		--editable . pytest pytest-xdist
	touch $@

# Each peer has an environment of its own: gymnax needs an older Gymnasium than the tests do.
# It also declares an older Python, but runs on this one.
.venv-%/ready: benchmarks/peers/%.txt
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/python -m pip install --quiet --ignore-requires-python --requirement $<
	touch $@

.venv-mushroom/mushroom: .venv-mushroom/ready
	.venv-mushroom/bin/python -m pip install --quiet --no-deps mushroom-rl==1.10.2
	touch $@
