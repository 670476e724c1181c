#include "tests/cli/view/fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char tree[] = "tree: sentry\n"
                           "blackboard: {Afraid: bool, Enemy: actor, Motto: string}\n"
                           "root:\n"
                           "  type: selector\n"
                           "  services: [{type: custom, service: Listen}]\n"
                           "  children:\n"
                           "    - type: action\n"
                           "      action: Flee\n"
                           "      decorators: [{type: blackboard, key: Afraid, aborts: both}]\n"
                           "    - type: action\n"
                           "      action: Attack\n"
                           "      decorators: [{type: blackboard, key: Enemy}, {type: tag_cooldown, tag: Swing}]\n"
                           "    - {type: action, action: '" HOSTILE_TASK "'}\n"
                           "    - {type: wait, name: Idle}\n";

static void push_floor(copse_client *client)
{
    scratch_file("floor.obj", "v -1000 -1000 0\nv 1000 -1000 0\nv 1000 1000 0\nv -1000 1000 0\nf 1 2 3 4\n");
    scratch_file("floor.yaml", "{up: z, unit: cm, areas: {door: {volumes: [{min: [400, -1000, -99], "
                               "max: [800, 1000, 99]}]}}}");
    REQUIRE(shell("cd %s && copse nav bake floor.obj --settings floor.yaml -o floor.nav", scratch_folder()).status ==
            0);
    REQUIRE(!copse_push_nav_file(client, "floor", formatted("%s/floor.nav", scratch_folder())));
}

static copse_actor add_actor(copse_world *world, uint64_t id, const char *name, float x, bool has_agent)
{
    copse_actor actor;
    copse_actor_def body = {.size = sizeof body, .id = id, .name = name, .position = {x, 0, 0}};
    copse_agent_def mind = {.size = sizeof mind, .tree = copse_name_of(world, "sentry")};
    REQUIRE(!copse_add_actor(world, &body, &actor));
    REQUIRE(!has_agent || !copse_add_agent(world, actor, &mind));
    return actor;
}

copse_world *fixture_attach(const view_fixture *fixture, const char *world_name)
{
    copse_world *world;
    copse_world_def def = {.size = sizeof def, .name = world_name, .navs = {(const char *[]){"floor"}, 1}};
    REQUIRE(!copse_attach(fixture->client, &def, &world));
    return world;
}

view_fixture fixture_open(const char *world_name)
{
    view_fixture fixture = {.daemon = daemon_start(NULL)};
    fixture.client = daemon_connect(fixture.daemon, "the-game");
    must_push(fixture.client, tree);
    push_floor(fixture.client);
    copse_world *world = fixture.world = fixture_attach(&fixture, world_name);
    fixture.hero = add_actor(world, strtoull(HERO_ID, NULL, 10), HOSTILE_ACTOR, 0, true);
    copse_actor player = add_actor(world, 1, HERO_ID, 900, false);
    for (uint64_t id = 2; id <= 3; id++) {
        copse_actor coward = add_actor(world, id, NULL, -300.0f * (float)id, true);
        REQUIRE(!copse_set_bool(world, coward, copse_name_of(world, "Afraid"), true));
    }
    REQUIRE(!copse_set_actor(world, fixture.hero, copse_name_of(world, "Enemy"), player));
    REQUIRE(!copse_set_text(world, fixture.hero, copse_name_of(world, "Motto"), HOSTILE_TEXT));
    REQUIRE(!copse_set_cooldown(world, fixture.hero, copse_name_of(world, "Swing"), 30, false));
    fixture_tick(&fixture);
    return fixture;
}

void fixture_tick(const view_fixture *fixture)
{
    REQUIRE(!copse_tick(fixture->world, 0.5));
}

bool have_program(const char *name)
{
    bool found = shell("command -v %s", name).status == 0;
    if (!found)
        suite_skip_without(name);
    return found;
}

int viewer_stop(struct viewer *viewer)
{
    int status = 0;
    kill(viewer->pid, SIGTERM);
    waitpid(viewer->pid, &status, 0);
    viewer->pid = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void discard_viewer(void *resource)
{
    struct viewer *viewer = resource;
    /* Under the sanitizers, this is where a leak shows. */
    if (viewer->pid > 0)
        CHECK_INT(viewer_stop(viewer), 0);
    free(viewer);
}

struct viewer *viewer_start(const test_daemon *daemon)
{
    return viewer_start_with(daemon, NULL);
}

struct viewer *viewer_start_with(const test_daemon *daemon, const char *option)
{
    int ends[2];
    struct viewer *viewer = calloc(1, sizeof *viewer);
    suite_defer(viewer ? discard_viewer : free, viewer);
    REQUIRE(viewer && pipe2(ends, O_CLOEXEC) == 0);
    viewer->pid = fork();
    if (viewer->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDOUT_FILENO);
        execlp("copse", "copse", "--endpoint", daemon->folder, "view", "--port", "0", option, NULL);
        _exit(127);
    }
    close(ends[1]);
    char line[64] = "";
    bool spoke = read(ends[0], line, sizeof line - 1) > 0;
    close(ends[0]);
    REQUIRE(spoke && sscanf(line, "http://127.0.0.1:%u/", &viewer->port) == 1);
    return viewer;
}

bool keep_waiting(int *rounds)
{
    usleep(20000);
    return ++*rounds < 1500;
}
