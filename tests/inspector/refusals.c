/* Requests that are foreign, malformed, oversized or stale. Each gets a message, and changes nothing. */
#include "fixture.h"

TestSuite(refusals, .init = set_up, .fini = tear_down, .timeout = 300);

#define FIELD "PUT field?entity=0v1&component=Cargo&path="

typedef struct refusal {
    const char *line;
    const char *body;
    int status;
    const char *message;
} refusal;

#define assert_all_refused(...)                                                     \
    do {                                                                            \
        static const refusal all[] = {__VA_ARGS__};                                 \
        for (const refusal *one = all; one < all + sizeof all / sizeof *all; one++) \
            assert_refused(one->line, one->body, one->status, one->message);        \
    } while (0)

/* Asks the game to pause. In `headers`, each # stands for the port. */
static int try_pause(const char *given_token, const char *headers)
{
    int connection = open_connection();
    send_text(connection, "POST /%s/api/pause HTTP/1.1\r\nConnection: close\r\n", given_token);
    for (const char *mark; (mark = strchr(headers, '#')); headers = mark + 1)
        send_text(connection, "%.*s%u", (int)(mark - headers), headers, port());
    send_text(connection, "%s\r\n", headers);
    return receive(connection);
}

static void assert_turned_away(const char *given_token, const char *headers, const char *message)
{
    cr_assert_eq(try_pause(given_token, headers), 403, "%s got %d", headers, got.status);
    cr_assert(strstr(at("/error"), message), "%s", got.body);
    cr_assert_not(strstr(got.body, token()) || strstr(got.head, "Access-Control") || keel_game_paused(game));
}

Test(refusals, only_this_runs_token_will_do)
{
    char earlier[FILENAME_MAX];
    char nearly[FILENAME_MAX];
    snprintf(earlier, sizeof earlier, "%s", token());
    set_up();
    cr_assert_eq(strlen(token()), 32);
    assert_turned_away(earlier, "Host: 127.0.0.1:#\r\n", "token");
    assert_turned_away("", "Host: 127.0.0.1:#\r\n", "token");
    snprintf(nearly, sizeof nearly, "%.31s", token());
    assert_turned_away(nearly, "Host: 127.0.0.1:#\r\n", "token");
    snprintf(nearly, sizeof nearly, "%.31sx", token());
    assert_turned_away(nearly, "Host: 127.0.0.1:#\r\n", "token");
    snprintf(nearly, sizeof nearly, "%s0", token());
    assert_turned_away(nearly, "Host: 127.0.0.1:#\r\n", "token");

    int connection = open_connection();
    send_text(connection, "GET / HTTP/1.0\r\nHost: 127.0.0.1:%u\r\n\r\n", port());
    cr_assert_eq(receive(connection), 403, "the page needs it too");
}

Test(refusals, a_foreign_host_or_origin_is_turned_away)
{
    assert_turned_away(token(), "Host: game.example:#\r\n", "Host 'game.example");
    assert_turned_away(token(), "Host: localhost.example:#\r\n", "Host");
    assert_turned_away(token(), "Host: 127.0.0.1\r\n", "Host");
    assert_turned_away(token(), "Host: 127.0.0.1:#.example\r\n", "Host");
    assert_turned_away(token(), "Host: 127.0.0.1:#\r\nOrigin: http://game.example\r\n",
                       "Origin 'http://game");
    assert_turned_away(token(), "Host: 127.0.0.1:#\r\nOrigin: null\r\n", "Origin");
    assert_turned_away(token(), "Host: 127.0.0.1:#\r\norigin: http://127.0.0.1:1\r\n", "Origin");
    assert_turned_away(token(), "Host: 127.0.0.1:#\r\nOrigin: https://127.0.0.1:#\r\n", "Origin");
    assert_turned_away(token(), "Host: localhost:#\r\nOrigin: http://localhost:#\r\nOrigin: null\r\n",
                       "Origin");
    cr_assert_eq(try_pause(token(), ""), 400);
    cr_assert_not(keel_game_paused(game));

    cr_assert_eq(try_pause(token(), "Host: localhost:#\r\nOrigin: http://localhost:#\r\n"), 200);
    cr_assert(keel_game_paused(game));
}

Test(refusals, an_oversized_request_is_refused_however_it_comes)
{
    static const char *const endings[] = {
        "Content-Length: 65537\r\n\r\n",
        "Transfer-Encoding: chunked\r\n\r\n10001\r\n%65537d\r\n0\r\n\r\n",
    };
    for (size_t index = 0; index < 2; index++) {
        int connection = open_connection();
        send_text(connection,
                  "PUT /%s/api/field?state=Score&path=points HTTP/1.1\r\nHost: localhost:%u\r\nConnection: "
                  "close\r\n",
                  token(), port());
        send_text(connection, endings[index], 1);
        cr_assert_eq(receive(connection), 413);
        cr_assert(strstr(at("/error"), "65536 bytes"));
    }
    cr_assert_eq(keel_state(game, Score)->points, 0);

    char line[FILENAME_MAX] = "GET entities?with=Lit";
    for (int count = 0; count < 32; count++)
        snprintf(line + strlen(line), sizeof line - strlen(line), "&with=Lit");
    assert_refused(line, NULL, 400, "more than 32");
}

Test(refusals, a_bad_address_is_named)
{
    assert_all_refused(
        {"GET nothing", NULL, 404, "no route 'nothing'"}, {"GET pause", NULL, 405, "takes POST"},
        {"GET component", NULL, 405, "takes PUT, DELETE"},
        {"POST seek", "{\"tick\": 0}", 400, "takes no body"}, {"POST seek", NULL, 400, "'tick' is missing"},
        {"POST seek?tick=-1", NULL, 400, "whole number"},
        {"POST seek?tick=18446744073709551616", NULL, 400, "whole number"},
        {"POST seek?tick=0&tick=1", NULL, 400, "twice"}, {"GET status?x=1", NULL, 400, "no parameter 'x'"},
        {"GET entities?wit=Lit", NULL, 400, "search with without"},
        {"GET entities?search=a%00b", NULL, 400, "zero byte"},
        {"GET entities?limit=501", NULL, 400, "0 to 500"},
        {"GET entities?with=Nope", NULL, 404, "no component 'Nope'"},
        {"GET entities?parent=0v1&search=a", NULL, 400, "no search"},
        {"GET entity?entity=ship", NULL, 400, "such as 12v3"},
        {"GET entity?entity=4294967296v1", NULL, 400, "such as 12v3"},
        {"GET data?role=king", NULL, 400, "resource, state or input"},
        {"GET changes?from=0&to=0&change=moved", NULL, 400, "spawned, despawned or changed"},
        {"GET plot?state=Score&path=leader", NULL, 400, "not a number"},
        {"GET plot?state=Rules&path=lives", NULL, 400, "never changes"},
        {"PUT enabled?system=nope", "false", 404, "no system 'nope'"},
        {"PUT field?state=Nope&path=x", "1", 404, "no state 'Nope'"},
        {"PUT field?state=Score&entity=0v1&path=points", "1", 400, "not both"});
}

Test(refusals, a_bad_value_is_named)
{
    assert_all_refused(
        {FIELD "crates", NULL, 400, "empty"}, {FIELD "crates", "256", 400, "out of range"},
        {FIELD "crates", "1.5", 400, "whole number"}, {FIELD "crates", "1 2", 400, "crates"},
        {FIELD "crates", "{", 400, "crates"}, {FIELD "serial", "18446744073709551616", 400, "out of range"},
        {FIELD "sealed", "1", 400, "true or false"}, {FIELD "mood", "\"SAD\"", 400, "Mood has no value"},
        {FIELD "mood", "7", 400, "Mood has no value 7"}, {FIELD "heading[0]", "1e99", 400, "out of range"},
        {FIELD "heading", "[1,2,3]", 400, "several parts"}, {FIELD "heading[3]", "1", 404, "no field"},
        {FIELD "stops[2].port", "1", 404, "no field"}, {FIELD "stops[0", "1", 404, "no field"},
        {FIELD "crates.x", "1", 404, "no field"}, {FIELD "code", "\"abcd\"", 400, "closing zero"},
        {FIELD "key", "\"ab\"", 400, "expected 2 bytes"},
        {"POST item?state=Score&path=points", NULL, 400, "not a list"},
        {"PUT enabled?entity=0v1&component=Cargo", "false", 400, "not toggleable"},
        {"PUT enabled?system=sail&entity=0v1", "false", 400, "not both"},
        {"PUT enabled?system=sail", "0", 400, "true or false"});
}

Test(refusals, hidden_fields_are_as_if_absent)
{
    assert_all_refused({FIELD "secret", "1", 404, "no field 'secret'"},
                       {FIELD "stops[0].bribe", "1", 404, "no field"},
                       {"GET plot?entity=0v1&component=Cargo&path=secret", NULL, 404, "no field 'secret'"},
                       {"GET plot?entity=0v1&component=Cargo&path=stops[0].bribe", NULL, 404, "no field"},
                       {"GET plot?state=Score&path=cheat", NULL, 404, "no field 'cheat'"});
}

Test(refusals, a_plots_path_is_judged_by_the_type_and_not_by_the_values_held)
{
    assert_all_refused({"GET plot?entity=0v1&component=Cargo&path=stops[0].pot", NULL, 404, "no field"},
                       {"GET plot?entity=0v1&component=Cargo&path=heading[3]", NULL, 404, "no field"},
                       {"GET plot?entity=0v1&component=Cargo&path=crates[0]", NULL, 404, "no field"},
                       {"GET plot?entity=1v1&component=Cargo&path=label", NULL, 400, "not a number"});
    expect("GET plot?entity=0v1&component=Cargo&path=stops[9].port", NULL);
    assert_at("/values", "[null]");
}

Test(refusals, what_is_not_the_users_to_change_stays)
{
    assert_all_refused(
        {FIELD "place", "null", 403, "pointer"}, {"PUT field?state=Rules&path=lives", "9", 403, "a resource"},
        {"PUT field?state=Stick&path=push", "9", 403, "an input"},
        {"PUT field?entity=2v1&component=Handle&path=number", "9", 403, "hooks"},
        {"PUT field?entity=0v1&component=keel.children&path=count", "9", 403, "kept by a module"},
        {"PUT component?entity=2v1&component=keel.children", NULL, 403, "kept by a module"},
        {"DELETE component?entity=0v1&component=keel.children", NULL, 403, "kept by a module"});
}

Test(refusals, a_stale_request_does_not_reach_what_took_its_place)
{
    keel_despawn(world, buoy);
    cr_assert_eq(keel_index(keel_spawn(world, KEEL_DEFAULT(Position))), keel_index(buoy));
    run_ticks(2);
    assert_all_refused({"GET entity?entity=2v1", NULL, 410, "2v1 is not alive"},
                       {"GET entities?parent=2v1", NULL, 410, "not alive"},
                       {"PUT field?entity=2v1&component=Position&path=x", "1", 410, "not alive"},
                       {"PUT component?entity=2v1&component=Lit", NULL, 410, "not alive"},
                       {FIELD "owner", "\"2v1\"", 410, "not alive"},
                       {FIELD "crates&at=1", "1", 409, "meant for tick 1, but the game is at tick 2"},
                       {"PUT field?entity=0v1&component=Shield&path=points", "1", 410, "has no Shield"},
                       {"DELETE component?entity=0v1&component=Shield", NULL, 410, "has no Shield"},
                       {"PUT component?entity=0v1&component=Lit", NULL, 409, "already"},
                       {"DELETE item?entity=0v1&component=Cargo&path=stops&index=2", NULL, 410, "no item 2"},
                       {"POST seek?tick=1", NULL, 410, "holds ticks 2 to 2"},
                       {"GET changes?from=2&to=3", NULL, 410, "tick 3 is not in the history"},
                       {"GET entity?entity=0v1&tick=1", NULL, 410, "not in the history"});
    cr_assert_not(keel_game_paused(game));
}
