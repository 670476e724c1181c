# shellcheck shell=sh source=/dev/null
. "$MANUAL/pages/debugging.sh"
sed 's/value: 20}/value: 20, aborts: lower_priority}/' guard.yaml >fixed.yaml
