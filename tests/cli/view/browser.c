#include "tests/cli/view/browser.h"

#include "cli/client/connect.h"
#include "tests/cli/view/fixture.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMANDS_DESCRIPTOR = 3, ANSWERS_DESCRIPTOR = 4, PATIENCE_MS = 120000 };

struct browser {
    pid_t pid; /* Also of its process group. */
    int line, last_id, incidents;
    const char *session;
    buffer received;
    json_t *message;
};

static void discard_browser(void *resource)
{
    browser *chromium = resource;
    if (chromium->pid > 0) {
        kill(-chromium->pid, SIGKILL);
        waitpid(chromium->pid, NULL, 0);
        close(chromium->line);
    }
    buffer_free(&chromium->received);
    json_decref(chromium->message);
    free(chromium);
}

static _Noreturn void become_browser(int line, const char *folder, const char *profile_option)
{
    int spare = fcntl(line, F_DUPFD_CLOEXEC, ANSWERS_DESCRIPTOR + 1), quiet = open("/dev/null", O_WRONLY | O_CLOEXEC);
    setpgid(0, 0);
    dup2(quiet, STDOUT_FILENO);
    dup2(quiet, STDERR_FILENO);
    dup2(spare, COMMANDS_DESCRIPTOR);
    dup2(spare, ANSWERS_DESCRIPTOR);
    setenv("HOME", folder, true);
    setenv("TMPDIR", folder, true);
    /* Chromium refuses to run as root with its sandbox. */
    execlp("chromium", "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
           "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
           "--remote-debugging-pipe", "--window-size=1280,800", profile_option, geteuid() == 0 ? "--no-sandbox" : NULL,
           NULL);
    _exit(127);
}

static void note_incident(browser *chromium, const char *text)
{
    const char *method = member_text(chromium->message, "method");
    const json_t *entry = json_object_get(json_object_get(chromium->message, "params"), "entry");
    if (strcmp(method, "Runtime.exceptionThrown") == 0 || strcmp(method, "Page.javascriptDialogOpening") == 0 ||
        strcmp(member_text(entry, "source"), "security") == 0) {
        chromium->incidents++;
        puts(text);
    }
}

/* Each message ends with NUL. */
static void receive(browser *chromium)
{
    buffer *in = &chromium->received;
    while (!in->size || !memchr(in->bytes, '\0', in->size)) {
        char piece[65536];
        REQUIRE(poll(&(struct pollfd){chromium->line, POLLIN, 0}, 1, PATIENCE_MS) == 1);
        ssize_t size = read(chromium->line, piece, sizeof piece);
        REQUIRE(size > 0);
        buffer_put(in, piece, (size_t)size);
    }
    json_decref(chromium->message);
    chromium->message = json_loads(in->bytes, JSON_ALLOW_NUL, NULL);
    note_incident(chromium, in->bytes);
    size_t used = strlen(in->bytes) + 1;
    in->size -= used;
    memmove(in->bytes, in->bytes + used, in->size);
}

const json_t *browser_command(browser *chromium, const char *method, json_t *parameters)
{
    json_t *sent = json_pack("{si ss so* ss*}", "id", ++chromium->last_id, "method", method, "params", parameters,
                             "sessionId", chromium->session);
    char *text = json_dumps(sent, JSON_COMPACT);
    bool is_sent = text && send(chromium->line, text, strlen(text) + 1, MSG_NOSIGNAL) > 0;
    free(text);
    json_decref(sent);
    REQUIRE(is_sent);
    do
        receive(chromium);
    while (member_integer(chromium->message, "id") != chromium->last_id);
    CHECK_TEXT(member_text(json_object_get(chromium->message, "error"), "message"), "");
    return json_object_get(chromium->message, "result");
}

browser *browser_open(const char *address)
{
    const char *folder = scratch_folder(), *profile_option = formatted("--user-data-dir=%s/profile", folder);
    int ends[2];
    browser *chromium = calloc(1, sizeof *chromium);
    suite_defer(chromium ? discard_browser : free, chromium);
    REQUIRE(chromium && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    chromium->line = ends[0];
    chromium->pid = fork();
    if (chromium->pid == 0)
        become_browser(ends[1], folder, profile_option);
    close(ends[1]);

    const json_t *tab = browser_command(chromium, "Target.createTarget", json_pack("{ss}", "url", "about:blank"));
    const json_t *attached =
        browser_command(chromium, "Target.attachToTarget",
                        json_pack("{ss sb}", "targetId", member_text(tab, "targetId"), "flatten", 1));
    chromium->session = formatted("%s", member_text(attached, "sessionId"));
    browser_command(chromium, "Runtime.enable", NULL);
    browser_command(chromium, "Log.enable", NULL);
    browser_command(chromium, "Page.enable", NULL);
    browser_command(chromium, "Page.navigate", json_pack("{ss}", "url", address));
    return chromium;
}

const char *browser_value(browser *chromium, const char *expression)
{
    const char *program = formatted("(($) => String(%s))((selector) => document.querySelector(selector))", expression);
    const json_t *reply = browser_command(chromium, "Runtime.evaluate", json_pack("{ss}", "expression", program));
    const json_t *value = json_object_get(reply, "result");
    return formatted("%s", member_text(value, json_object_get(reply, "exceptionDetails") ? "className" : "value"));
}

void browser_await(browser *chromium, const char *expression, const char *part)
{
    const char *value;
    for (int rounds = 0; !strstr(value = browser_value(chromium, expression), part) && keep_waiting(&rounds);)
        continue;
    if (!strstr(value, part))
        printf("%s\n  is: %s\n  and lacks: %s\n", expression, value, part);
    REQUIRE(strstr(value, part));
}

void browser_await_text(browser *chromium, const char *selector, const char *part)
{
    browser_await(chromium,
                  formatted("$('%s').checkVisibility() && $('%s').innerText.replace(/\\s+/g, ' ')", selector, selector),
                  part);
}

static void use_mouse(browser *chromium, const char *type, const char *selector, double right, double down)
{
    const char *box = formatted("$('%s').getBoundingClientRect()", selector);
    double x = strtod(browser_value(chromium, formatted("%s.x + %s.width / 2", box, box)), NULL);
    double y = strtod(browser_value(chromium, formatted("%s.y + %s.height / 2", box, box)), NULL);
    browser_command(chromium, "Input.dispatchMouseEvent",
                    json_pack("{ss sf sf ss si si sf}", "type", type, "x", x + right, "y", y, "button",
                              down != 0 ? "none" : "left", "clickCount", 1, "deltaX", 0, "deltaY", down));
}

void browser_click(browser *chromium, const char *selector)
{
    use_mouse(chromium, "mousePressed", selector, 0, 0);
    use_mouse(chromium, "mouseReleased", selector, 0, 0);
}

void browser_drag(browser *chromium, const char *selector, double right)
{
    use_mouse(chromium, "mousePressed", selector, 0, 0);
    use_mouse(chromium, "mouseMoved", selector, right, 0);
    use_mouse(chromium, "mouseReleased", selector, right, 0);
}

void browser_scroll(browser *chromium, const char *selector, double down)
{
    use_mouse(chromium, "mouseWheel", selector, 0, down);
}

/* Without its code and its text, the browser would leave out what a key does by default. */
void browser_press(browser *chromium, const char *key)
{
    int code = strcmp(key, "Tab") == 0 ? '\t' : *key == ' ' ? ' ' : 0;
    for (const char *const *type = (const char *const[]){"keyDown", "keyUp", NULL}; *type; type++)
        browser_command(chromium, "Input.dispatchKeyEvent",
                        json_pack("{ss ss si ss}", "type", *type, "key", key, "windowsVirtualKeyCode", code, "text",
                                  key[1] ? "" : key));
}

void browser_enter(browser *chromium, const char *text)
{
    browser_command(chromium, "Input.insertText", json_pack("{ss}", "text", text));
    browser_command(chromium, "Input.dispatchKeyEvent", json_pack("{ss ss}", "type", "keyDown", "key", "Enter"));
}

int browser_incidents(const browser *chromium)
{
    return chromium->incidents;
}
