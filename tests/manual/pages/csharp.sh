# shellcheck shell=sh
ln -s "$MANUAL/../../bindings" .
