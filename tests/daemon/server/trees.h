#ifndef TESTS_DAEMON_SERVER_TREES_H
#define TESTS_DAEMON_SERVER_TREES_H

#define WAITER(name, seconds)                                                                                          \
    "tree: " name "\nroot: {type: sequence, children: [{type: wait, duration: " seconds "}]}\n"
#define CALLER(name, callee)                                                                                           \
    "tree: " name "\nroot: {type: sequence, children: [{type: run_behavior, tree: " callee "}]}\n"

#endif
