# shellcheck shell=sh
cp "$MANUAL/castle.obj" .
