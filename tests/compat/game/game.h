/* The game whose talk with the daemon is recorded. It should use every operation, input and update. */
#ifndef TESTS_COMPAT_GAME_GAME_H
#define TESTS_COMPAT_GAME_GAME_H

#include <copse.h>

extern copse_client *client;

/* These end the program unless the call gives that status. */
#define EXPECT(call, status) expect_status(call, status, #call)
#define MUST(call) EXPECT(call, COPSE_OK)
void expect_status(copse_status actual, copse_status expected, const char *call);
/* Ends the program unless the play has gone as planned, so that a transcript holds what it is meant to. */
#define REQUIRE(condition) require(condition, #condition)
void require(bool holds, const char *condition);

/* Leaves a guard named bob, and returns a reader. That keeps the world loaded: otherwise its catalog and its run
 * tokens would depend on whether the next attach came before it was unloaded. */
copse_world *play(const char *world_name, copse_transport transport);
/* Messages that outgrow a page and a segment. */
void flood(const char *world_name, copse_transport transport);
/* Makes the world "forest", and removes it again. It crashes the daemon, so no other session may be open. */
void play_with_a_pack(void);
void look_at_a_pack(void);
/* These work on the world "castle". The second removes the worlds that were played. */
void look_at_agents(void);
void administer(void);

#endif
