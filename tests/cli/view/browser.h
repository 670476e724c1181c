/* Headless Chromium, driven through its DevTools pipe. It ends with the test, and a failure here ends the test. */
#ifndef TESTS_CLI_VIEW_BROWSER_H
#define TESTS_CLI_VIEW_BROWSER_H

#include <jansson.h>

typedef struct browser browser;

browser *browser_open(const char *address);
/* One DevTools command to the page. Takes over `parameters`; the result lasts until the next command. */
const json_t *browser_command(browser *chromium, const char *method, json_t *parameters);

/* The value of a JavaScript expression, as text. `$(selector)` is at hand. */
const char *browser_value(browser *chromium, const char *expression);
/* Waits until that text has `part` in it. */
void browser_await(browser *chromium, const char *expression, const char *part);
/* Likewise for the visible text of the first element that matches. */
void browser_await_text(browser *chromium, const char *selector, const char *part);

/* Real input, at the middle of the first element that matches. */
void browser_click(browser *chromium, const char *selector);
void browser_drag(browser *chromium, const char *selector, double right);
void browser_scroll(browser *chromium, const char *selector, double down);
/* A key by its name in JavaScript, such as "Escape" or " ", to the element with the focus. */
void browser_press(browser *chromium, const char *key);
/* Into the element with the focus, and then Enter. */
void browser_enter(browser *chromium, const char *text);

/* How many uncaught exceptions, dialogs and breaches of the page's policy there have been. Each is printed. */
int browser_incidents(const browser *chromium);

#endif
