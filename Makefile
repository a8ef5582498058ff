.PHONY: demo test bench bench-faults bench-access bench-speed lint format builtins vendor chromium

WITH_WASM := scripts/with-wasm-toolchain
WIDGETS := host/tests/widgets
WITH_RELEASE := cargo build --release --bin explore && EXPLORE="$${CARGO_TARGET_DIR:-target}/release/explore"

## Start the demo shop and explore it
demo: chromium
	cargo run --bin explore -- demo || test $$? -eq 1

## Run the tests
test: chromium node_modules $(WIDGETS)/dist
	scripts/install-plugin-tools
	node --test bench/faults/*.test.js bench/access/*.test.js
	$(WITH_WASM) cargo test --workspace

## Print what is found on the demo and its clean twin, or with CHARTERS="…" on the apps of those charters
bench: chromium node_modules
	$(WITH_RELEASE) node bench/findings.js $(CHARTERS)

## Print which faults are found that a proxy plants in the running app APP="…", with FLAGS="…" for the runner
bench-faults: chromium node_modules
	$(WITH_RELEASE) node bench/faults/main.js $(APP) $(FLAGS)

## Print which holes in access control are found that a proxy plants in the running app APP="…"
bench-access: chromium node_modules
	$(WITH_RELEASE) node bench/access/main.js $(APP) $(FLAGS)

## Print the speed beside other tools and the browser's floor, on the demo and on the running apps at URLS="…"
bench-speed: chromium node_modules
	npm install --prefix bench/speed --no-package-lock --no-audit --no-fund
	python3 -m venv bench/speed/.venv
	bench/speed/.venv/bin/pip install --quiet --requirement bench/speed/requirements.txt
	$(WITH_RELEASE) node bench/speed/main.js $(URLS)

## Check formatting, lints and types, in Rust, JavaScript and Python
lint: node_modules
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings
	npm run --silent lint
	scripts/lint-examples

format: node_modules
	cargo fmt --all
	npm run --silent format

## Rebuild the compiled built-in plugins, after a change under plugins/ or wit/
builtins:
	cargo build --bin explore
	for plugin in tours heuristics oracles; do \
		$(WITH_WASM) "$${CARGO_TARGET_DIR:-target}/debug/explore" plugin build plugins/$$plugin --out host/builtins || exit; \
	done
	find wit plugins -type f \( -name '*.rs' -o -name '*.wit' -o -name '*.txt' -o -name Cargo.toml \) | LC_ALL=C sort \
		| xargs shasum -a 256 > host/builtins/sources.sha256

## Bundle dom-accessibility-api for the in-page script, after a change of its version in package.json
vendor: node_modules
	scripts/vendor-scripts

$(WIDGETS)/dist: $(WIDGETS)/node_modules $(wildcard $(WIDGETS)/pages/* $(WIDGETS)/shared/*)
	npm run --silent --prefix $(WIDGETS) build
	touch $@

$(WIDGETS)/node_modules: $(WIDGETS)/package-lock.json
	npm ci --prefix $(WIDGETS) --no-audit --no-fund
	touch $@

chromium:
	@scripts/install-chromium

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
