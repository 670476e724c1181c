"""The parts of bindings/generate: a reader of copse.h, and a writer for each language."""
