cp "$MANUAL/castle.obj" .
. "$MANUAL/pages/daemon.sh"
