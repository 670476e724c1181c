# For the other files here: a daemon in the page's folder.
export COPSE_ENDPOINT=$PWD/state
copsed --state state 2>../copsed.log &
copse status --wait 30
