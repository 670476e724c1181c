/* The page's timeline, keys, search and small screens, in a browser. Starting one is slow, so one visit has all of it.
 */
#include "tests/cli/view/browser.h"
#include "tests/cli/view/fixture.h"
#include "tests/support/game.h"

/* It has three nodes called "wait", two of them under one parent, and is too wide for a small screen. */
static const char TREE[] =
    "tree: miner\n"
    "blackboard: {Tired: bool, Sleepy: bool, Dust: {type: float, default: 0.00005}, Load: {type: float, default: "
    "12.34567},\n"
    "             Sign: {type: string, default: 'pi 3.141593'}}\n"
    "root:\n"
    "  type: selector\n"
    "  children:\n"
    "    - {type: wait, duration: 99, decorators: [{type: blackboard, key: Tired, aborts: both}]}\n"
    "    - {type: wait, duration: 99, decorators: [{type: blackboard, key: Load, op: greater, value: 100}]}\n"
    "    - {type: sequence, decorators: [{type: blackboard, key: Sleepy, aborts: both}], children: [{type: wait, "
    "duration: 99}]}\n"
    "    - {type: sequence, children: [{type: sequence, children: [{type: sequence, children: [{type: sequence, "
    "children: [\n"
    "        {type: action, action: Dig}]}]}]}]}\n";

#define CHILD(number) "#tree-sheet > .branch > .children > .branch:nth-of-type(" #number ") > .card"

/* Gimli digs, rests in ticks 5 to 8, and digs again up to tick 12. He is at x = 100 times the tick. */
static game play(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    must_push(playing.client, TREE);
    copse_actor gimli = spawn(world, 1, "miner", "Gimli");
    spawn(world, 2, "miner", "Gloin");
    spawn(world, 3, NULL, "Gandalf");
    for (int number = 1; number <= 12; number++) {
        MUST(world, copse_set_position(world, gimli, (copse_vec3){100.0F * (float)number, 0, 0}));
        MUST(world, copse_set_bool(world, gimli, name(world, "Tired"), number >= 5 && number <= 8));
        tick(world);
    }
    return playing;
}

static void go_to(browser *chromium, const char *address)
{
    browser_value(chromium, formatted("location.hash = '%s'", address));
}

static void await_tick(browser *chromium, int number)
{
    browser_await_text(chromium, "#figures", formatted("tick %d ", number));
    browser_await(chromium, "location.hash + '&'", formatted("tick=%d&", number));
    /* The page sets all its parts in one go, so these need no waiting. */
    bool rests = number >= 5 && number <= 8;
    CHECK_CONTAINS(browser_value(chromium, "$('.running > .card').innerText"), rests ? "wait" : "Dig");
    CHECK_CONTAINS(browser_value(chromium, "$('#keys').textContent"), rests ? "Tiredtrue" : "Tiredfalse");
    CHECK_CONTAINS(browser_value(chromium, "$('#legend').textContent"), rests ? "Dig1" : "Dig2");
    CHECK(!strstr(browser_value(chromium, "$('#reasons').textContent"), "Tired is false") == rests);
}

static void the_timeline_steps_jumps_drags_and_plays(browser *chromium)
{
    browser_await_text(chromium, "#figures", "tick 12 ");
    browser_await(chromium, "$('#tick-back').disabled", "false");
    browser_click(chromium, "#tick-back");
    await_tick(chromium, 11);
    browser_click(chromium, "#decision-back");
    await_tick(chromium, 9);
    browser_await_text(chromium, "#time-note", "start Dig");
    CHECK_TEXT(
        browser_value(chromium,
                      "$('#time-note').getBoundingClientRect().left > $('#scale').getBoundingClientRect().right"),
        "true");
    browser_press(chromium, ",");
    await_tick(chromium, 8);
    browser_press(chromium, "[");
    await_tick(chromium, 5);
    browser_click(chromium, "#decision-forth");
    await_tick(chromium, 9);
    browser_press(chromium, "]");
    browser_await_text(chromium, "#time-note", "no later decision");
    browser_click(chromium, "#tick-forth");
    await_tick(chromium, 10);
    browser_drag(chromium, "#ticks", 1);
    await_tick(chromium, 6);

    browser_value(chromium, "(window.seen = [], new MutationObserver(() => seen.push($('#figures').textContent))"
                            ".observe($('#figures'), {childList: true}))");
    browser_click(chromium, "#play");
    browser_await(chromium, "seen.join()", "tick 7 ");
    browser_await(chromium, "!location.hash.includes('tick') && $('#play').ariaPressed", "false");
    browser_await_text(chromium, "#figures", "tick 12 ");
    browser_await(chromium, "location.hash", "#world=w&agent=Gimli");
}

static void an_address_holds_its_tick_and_a_task_its_colour(browser *chromium)
{
    const char *colours =
        "['Dig', 'wait'].map((task) => $(`#legend [title=${task}]`)?.style.getPropertyValue('--colour'))";
    const char *before = browser_value(chromium, colours);
    go_to(chromium, "world=w&agent=Gimli&tick=99");
    browser_await_text(chromium, "#map-note", "keeps ticks 0 to 12");
    CHECK_TEXT(browser_value(chromium, "$('#keys').textContent + $('#figures').textContent"), "");
    go_to(chromium, "world=w&agent=Gimli&tick=7");
    browser_value(chromium, "window.isOld = true");
    browser_command(chromium, "Page.reload", NULL);
    browser_await(chromium, "window.isOld", "undefined");
    await_tick(chromium, 7);
    CHECK_TEXT(browser_value(chromium, colours), before);
    CHECK_CONTAINS(before, ",#");
    browser_press(chromium, " ");
    browser_await_text(chromium, "#figures", "tick 12 ");
}

static void a_click_asks_about_one_of_several_namesakes(browser *chromium)
{
    browser_click(chromium, CHILD(2));
    browser_await_text(chromium, "#why-heading", "Why not wait?");
    CHECK_TEXT(browser_value(chromium, "[$('#reasons').children.length, document.querySelectorAll('.asked').length]"),
               "1,1");
    CHECK_CONTAINS(browser_value(chromium, "$('#reasons').textContent"), "Load is");
    browser_click(chromium, CHILD(1));
    browser_await_text(chromium, "#reasons", "Tired is false");
    CHECK_TEXT(browser_value(chromium, "$('#reasons').children.length"), "1");
}

static void numbers_are_rounded_and_texts_are_not(browser *chromium)
{
    browser_await_text(chromium, "#keys", "Dust 0.00005 Load 12.35 Sign \"pi 3.141593\"");
    browser_await_text(chromium, CHILD(2), "Load is 12.35, must");
}

static void keys_choose_nodes_and_agents(browser *chromium)
{
    browser_value(chromium, "$('#tree-surface').focus()");
    for (const char *const *key = (const char *const[]){"Tab", "ArrowLeft", "ArrowRight", "ArrowDown", "ArrowDown",
                                                        "ArrowRight", "Enter", NULL};
         *key; key++)
        browser_press(chromium, *key);
    browser_await_text(chromium, "#why-heading", "Why not sequence/wait?");
    browser_press(chromium, "n");
    browser_await_text(chromium, "#agent-name", "Gloin");
    browser_press(chromium, "N");
    browser_await_text(chromium, "#agent-name", "Gimli");
}

static void search(browser *chromium, const char *text)
{
    browser_press(chromium, "/");
    browser_enter(chromium, text);
}

static void search_takes_parts_of_names_and_gives_the_keys_back(browser *chromium)
{
    search(chromium, "LOI");
    browser_await_text(chromium, "#agent-name", "Gloin");
    browser_press(chromium, " ");
    browser_await_text(chromium, "#pulse", "frozen");
    browser_press(chromium, " ");
    browser_press(chromium, "Escape");
    browser_await(chromium, "[$('#inspector').hidden, $('#search').value, location.hash + '.']", "true,LOI,#world=w.");

    browser_press(chromium, "/");
    browser_command(chromium, "Input.insertText", json_pack("{ss}", "text", "g"));
    browser_await_text(chromium, "#found", "Gimli miner Gloin miner Gandalf no agent");
    for (const char *const *key = (const char *const[]){"ArrowDown", "ArrowDown", "Enter", NULL}; *key; key++)
        browser_press(chromium, *key);
    browser_await_text(chromium, "#agent-note", "actor \"Gandalf\" has no agent");

    search(chromium, formatted("%060000d!", 0));
    browser_await_text(chromium, "#agent-note", "255");
    CHECK_TEXT(browser_value(chromium, "[$('#trouble').hidden, $('#figures').textContent.includes('tick 12')]"),
               "true,true");
}

static void space_after_a_click_on_the_legend_freezes(browser *chromium)
{
    browser_click(chromium, "#legend [title=Dig]");
    browser_press(chromium, " ");
    browser_await_text(chromium, "#pulse", "frozen");
    CHECK_TEXT(browser_value(chromium, "$('#legend [title=Dig]').ariaPressed"), "true");
}

/* Whether nothing covers the middle of the first, and all of it is within the second. */
static const char *is_in_sight(const char *selector, const char *frame)
{
    return formatted(
        "((a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom && "
        "b.right <= 360 && b.bottom <= 640 && $('%s').contains(document.elementFromPoint(a.x + a.width / 2, "
        "a.y + a.height / 2)))($('%s').getBoundingClientRect(), $('%s').getBoundingClientRect())",
        selector, selector, frame);
}

static void a_small_screen_shows_the_agent_and_its_task(browser *chromium)
{
    browser_command(chromium, "Emulation.setDeviceMetricsOverride",
                    json_pack("{si si si sb}", "width", 360, "height", 640, "deviceScaleFactor", 1, "mobile", 0));
    go_to(chromium, "world=w&agent=Gimli&tick=4");
    await_tick(chromium, 4);
    browser_click(chromium, "#follow");
    browser_await(chromium, is_in_sight("#map-surface", "#map"), "true");
    browser_await(chromium, is_in_sight(".running > .card", "#tree"), "true");
    browser_click(chromium, "#tick-forth");
    await_tick(chromium, 5);
    browser_await(chromium, is_in_sight(".running > .card", "#tree"), "true");
    for (const char *const *shown = (const char *const[]){"true", "false", NULL}; *shown; shown++) {
        browser_click(chromium, "#legend-toggle");
        browser_await(chromium, "$('#legend-tasks').checkVisibility()", *shown);
    }
}

static void a_removed_world_leaves_the_map(browser *chromium, const game *playing)
{
    REQUIRE(!copse_detach(playing->world));
    ask(playing->client, "world.remove", "{\"world\":\"w\"}");
    browser_await_text(chromium, "#map-note", "there is no world \"w\"");
    browser_await(chromium, "$('#crowd').getContext('2d').getImageData(0, 0, 360, 640).data.some(Boolean)", "false");
    CHECK_TEXT(browser_value(chromium, "[$('#legend').hidden, $('#figures').textContent, $('#keys').textContent]"),
               "true,,");
}

static void a_designer_looks_back(void)
{
    if (!have_program("chromium"))
        return;
    game playing = play();
    browser *chromium =
        browser_open(formatted("http://127.0.0.1:%u/#world=w&agent=Gimli", viewer_start(playing.daemon)->port));
    the_timeline_steps_jumps_drags_and_plays(chromium);
    an_address_holds_its_tick_and_a_task_its_colour(chromium);
    a_click_asks_about_one_of_several_namesakes(chromium);
    numbers_are_rounded_and_texts_are_not(chromium);
    keys_choose_nodes_and_agents(chromium);
    search_takes_parts_of_names_and_gives_the_keys_back(chromium);
    space_after_a_click_on_the_legend_freezes(chromium);
    a_small_screen_shows_the_agent_and_its_task(chromium);
    a_removed_world_leaves_the_map(chromium, &playing);
    CHECK_INT(browser_incidents(chromium), 0);
}

TEST_MAIN(TEST(a_designer_looks_back))
