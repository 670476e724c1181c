# shellcheck shell=sh
# The package from the source stands in for an installed one, and Debian's Python is the one that has NumPy.
export PYTHONPATH="$MANUAL/../../bindings/python" PYTHONDONTWRITEBYTECODE=1
python3() { /usr/bin/python3 "$@"; }
