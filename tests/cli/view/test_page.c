/* The page of `copse view` in a browser. Starting one is slow, so a single visit goes through all of it. */
#include "tests/cli/view/browser.h"
#include "tests/cli/view/fixture.h"

#include <signal.h>

/* "r,g,b,a" of a canvas, at a point given in metres to the right of the floor's middle. */
static const char *pixel_at(const char *canvas, double metres)
{
    const char *per_metre = "parseFloat($('#scale').style.width) / parseFloat($('#scale').textContent)";
    return formatted(
        "$('%s').getContext('2d').getImageData($('%s').width / 2 + %f * %s, $('%s').height / 2, 1, 1).data", canvas,
        canvas, metres, per_metre, canvas);
}

static void the_map_shows_ground_and_agents(browser *chromium, const view_fixture *fixture)
{
    browser_await_text(chromium, "#worlds", HOSTILE_WORLD);
    browser_await_text(chromium, "#figures", "3 agents · tick 1 ");
    browser_await_text(chromium, "#legend", HOSTILE_TASK " 1 Flee 2 no agent 1 door open");
    browser_await(chromium, pixel_at("#crowd", 0), "95,214,162,255");
    browser_await(chromium, pixel_at("#crowd", -6), "92,179,255,255");
    browser_await(chromium, pixel_at("#ground", 5.3), "93,81,144,255");

    REQUIRE(!copse_set_area_open(fixture->world, copse_name_of(fixture->world, "door"), false));
    fixture_tick(fixture);
    browser_await_text(chromium, "#legend", "door closed");
    browser_await(chromium, formatted("/^(90,36,43|255,107,107),255$/.test(%s)", pixel_at("#ground", 5.3)), "true");
}

static void a_click_opens_the_agent(browser *chromium)
{
    browser_click(chromium, "#map-surface");
    browser_await_text(chromium, "#agent-name", HOSTILE_ACTOR);
    CHECK_CONTAINS(browser_value(chromium, "location.hash"), "agent=0" HERO_ID);
    browser_await_text(chromium, ".running > .card", HOSTILE_TASK);
    CHECK_TEXT(
        browser_value(chromium, "[...document.querySelectorAll('.decorator')].map((row) => row.dataset.verdict)"),
        "false,true,false");
    browser_await_text(chromium, "#tree-sheet", "Swing, 29");
    browser_await_text(chromium, ".aborts", "both");
    browser_await_text(chromium, ".service", "Listen");
    browser_await_text(chromium, "#reasons", "Attackblocked tag_cooldown Swing");
    browser_await_text(chromium, "#keys", HOSTILE_TEXT);
    browser_await_text(chromium, "#cooldowns", "Swing 29");
    CHECK_TEXT(browser_value(chromium, "document.querySelectorAll('main :is(img, script, svg)').length"), "0");
}

static void a_click_on_a_node_asks_why(browser *chromium)
{
    browser_click(chromium, ".branch:nth-of-type(4) .card");
    browser_await_text(chromium, "#why-heading", "Why not Idle?");
    browser_await_text(chromium, "#reasons", "has a higher priority");
}

static void the_tree_and_the_map_pan_and_zoom(browser *chromium)
{
    const char *box = "$('#tree-sheet').getBoundingClientRect()";
    const char *left = browser_value(chromium, formatted("%s.left", box));
    const char *width = browser_value(chromium, formatted("%s.width", box));
    browser_drag(chromium, "#tree-surface", 50);
    browser_await(chromium, formatted("%s.left - %s === 50", box, left), "true");
    browser_scroll(chromium, "#tree-surface", -200);
    browser_await(chromium, formatted("%s.width > 1.2 * %s", box, width), "true");

    browser_drag(chromium, "#map-surface", 40);
    browser_await(chromium, pixel_at("#crowd", 0), "0,0,0,0");
    browser_click(chromium, "#map-fit");
    browser_await(chromium, pixel_at("#crowd", -0.1), "95,214,162,255");
}

/* A later observer runs after the page's own, in the same frame. */
static void agents_keep_to_the_ground_in_the_frame_of_a_resize(browser *chromium)
{
    browser_value(chromium, "($('#map-surface').style.marginBottom = '100px', new ResizeObserver(() => {"
                            " window.sizes ||= [$('#crowd').height, $('#map-surface').clientHeight];"
                            " }).observe($('#map-surface')))");
    browser_await(chromium, "Boolean(window.sizes)", "true");
    CHECK_TEXT(browser_value(chromium, "sizes[0] - sizes[1]"), "0");
}

static void the_legend_picks_out_a_task(browser *chromium)
{
    browser_click(chromium, "#legend [title=Flee]");
    browser_await(chromium, pixel_at("#crowd", -0.1), "70,84,106,255");
    browser_await(chromium, pixel_at("#crowd", -6.1), "92,179,255,255");
}

static void it_follows_the_game_unless_frozen(browser *chromium, const view_fixture *fixture)
{
    browser_click(chromium, "#freeze");
    browser_await_text(chromium, "#pulse", "frozen");
    REQUIRE(!copse_set_bool(fixture->world, fixture->hero, copse_name_of(fixture->world, "Afraid"), true));
    fixture_tick(fixture);
    /* The answer to this shows that the page has been to the daemon since the tick. */
    browser_click(chromium, ".branch:nth-of-type(1) .branch:nth-of-type(1) .card");
    browser_await_text(chromium, "#reasons", "Fleeblocked blackboard: Afraid is false");
    browser_await_text(chromium, "#keys", "Afraid false");
    browser_await_text(chromium, ".running > .card", HOSTILE_TASK);
    browser_await_text(chromium, "#figures", "tick 2 ");

    browser_click(chromium, "#freeze");
    browser_await_text(chromium, ".running > .card", "Flee");
    browser_await_text(chromium, "#legend", "Flee 3");
}

static void search(browser *chromium, const char *text)
{
    browser_click(chromium, "#search");
    browser_value(chromium, "$('#search').select()");
    browser_enter(chromium, text);
}

static void search_finds_ids_and_names(browser *chromium)
{
    search(chromium, "2");
    browser_await_text(chromium, "#inspector > header", "2 tree sentry");
    search(chromium, "<b>nobody");
    browser_await_text(chromium, "#agent-note", "<b>nobody");
    search(chromium, HOSTILE_ACTOR);
    browser_await_text(chromium, "#agent-about", "id " HERO_ID);
}

static void the_page_outlasts_the_daemon(browser *chromium, const view_fixture *fixture)
{
    daemon_stop(fixture->daemon, SIGTERM);
    browser_await_text(chromium, "#pulse", "offline");
    browser_await_text(chromium, "#trouble", "daemon");
    daemon_start_again(fixture->daemon);
    view_fixture resumed = *fixture;
    resumed.world = fixture_attach(fixture, HOSTILE_WORLD);
    fixture_tick(&resumed);
    browser_await_text(chromium, "#figures", "tick 4 ");
    browser_await(chromium, "$('#trouble').hidden", "true");
}

static void another_world_can_be_chosen(browser *chromium, const view_fixture *fixture)
{
    fixture_attach(fixture, "empty");
    browser_await_text(chromium, "#worlds", "empty");
    browser_value(chromium, "$('#worlds').focus()");
    browser_command(chromium, "Input.dispatchKeyEvent", json_pack("{ss ss}", "type", "char", "text", "e"));
    browser_await_text(chromium, "#map-note", "This world has no actors.");
    CHECK_TEXT(browser_value(chromium, "[location.hash, $('#inspector').hidden]"), "#world=empty,true");
}

static void the_map_shows_senses_and_queries(browser *chromium, const view_fixture *fixture)
{
    must_push(fixture->client,
              "{tree: scout, blackboard: {Foe: actor, Spot: vector}, root: {type: selector, services: ["
              "{type: sense, target: Foe, range: 800, half_angle: 30}, {type: run_query, key: Spot, "
              "generate: {type: circle, radius: 500, count: 2}, tests: [{type: dot, weight: 1}]}], "
              "children: [{type: action, action: Look}]}}");
    copse_world *world = fixture_attach(fixture, "scouts");
    copse_actor scout;
    REQUIRE(!copse_add_actor(world, &(copse_actor_def){.size = sizeof(copse_actor_def), .name = "scout"}, &scout));
    REQUIRE(!copse_add_agent(
        world, scout, &(copse_agent_def){.size = sizeof(copse_agent_def), .tree = copse_name_of(world, "scout")}));
    REQUIRE(!copse_tick(world, 0.1));
    browser_value(chromium, "location.hash = 'world=scouts&agent=scout'");
    browser_await_text(chromium, "#agent-name", "scout");
    browser_await(chromium, formatted("%s[3]", pixel_at("#crowd", 7)), "20");
    browser_await(chromium, pixel_at("#crowd", -5), "232,48,48,255");
    browser_await(chromium, pixel_at("#crowd", -3), "0,0,0,0");
}

static void a_designer_visits_the_page(void)
{
    if (!have_program("chromium"))
        return;
    view_fixture fixture = fixture_open(HOSTILE_WORLD);
    browser *chromium = browser_open(formatted("http://127.0.0.1:%u/", viewer_start(fixture.daemon)->port));
    the_map_shows_ground_and_agents(chromium, &fixture);
    a_click_opens_the_agent(chromium);
    a_click_on_a_node_asks_why(chromium);
    the_tree_and_the_map_pan_and_zoom(chromium);
    the_legend_picks_out_a_task(chromium);
    agents_keep_to_the_ground_in_the_frame_of_a_resize(chromium);
    it_follows_the_game_unless_frozen(chromium, &fixture);
    search_finds_ids_and_names(chromium);
    the_page_outlasts_the_daemon(chromium, &fixture);
    another_world_can_be_chosen(chromium, &fixture);
    the_map_shows_senses_and_queries(chromium, &fixture);
    CHECK_INT(browser_incidents(chromium), 0);
}

TEST_MAIN(TEST(a_designer_visits_the_page))
