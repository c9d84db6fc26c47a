# `make corpus` and `make demo`.

# Shared by the plain and the sanitized build.
PACKAGED_CORPUS := build/corpus

.PHONY: corpus demo
corpus: $(PACKAGED_CORPUS)

$(PACKAGED_CORPUS): scripts/collect_corpus.py
	rm -rf $@
	$(PYTHON) $< $@

demo: all corpus
	$(PYTHON) scripts/demo.py $(BUILD) $(PACKAGED_CORPUS)
