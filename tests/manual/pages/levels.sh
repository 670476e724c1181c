cp "$MANUAL/castle.obj" .
