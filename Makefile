BIN := .venv/bin
INSTALLED := .venv/.installed
MODEL := models/guide.tar.gz
SOURCES := config.yml domain.yml \
	$(shell find data example_bot rasa_rl_policies -name __pycache__ -prune -o -type f -print)

.PHONY: chat install train test pins

chat: train
	@$(BIN)/rasa shell --quiet --interface 127.0.0.1

install: $(INSTALLED)

train: $(INSTALLED) $(MODEL)

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

# Resolves setup.cfg afresh.
pins: $(INSTALLED)
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --upgrade \
		--extra dev --constraint scripts/version_caps.txt --output-file constraints.txt setup.cfg

$(INSTALLED): setup.cfg constraints.txt $(wildcard scripts/*.*)
	@sh scripts/install.sh
	@touch $@

$(MODEL): $(SOURCES) | $(INSTALLED)
	@$(BIN)/rasa train --quiet --fixed-model-name guide
