/* The server's life, the page's files, and clients that misbehave. */
#include "fixture.h"

#include <criterion/redirect.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

TestSuite(server, .init = set_up, .fini = tear_down, .timeout = 300);

static int get_file(const char *path)
{
    int connection = open_connection();
    send_text(connection, "GET /%s%s HTTP/1.0\r\nHost: 127.0.0.1:%u\r\n\r\n", token(), path, port());
    return receive(connection);
}

static bool has_answer(int connection, int milliseconds)
{
    return poll(&(struct pollfd){connection, POLLIN, 0}, 1, milliseconds) > 0;
}

Test(server, the_page_is_served_under_a_strict_policy)
{
    cr_assert_eq(get_file("/"), 200);
    cr_assert(strstr(got.body, "app.js") && strstr(got.head, "text/html"));
    cr_assert(strstr(got.head, "default-src 'none'; script-src 'self'") && strstr(got.head, "nosniff"));
    cr_assert_eq(get_file("/views/entities.js"), 200);
    cr_assert(strstr(got.head, "text/javascript"));
    cr_assert_eq(get_file(""), 308);
    cr_assert(strstr(got.head, address));
    cr_assert_eq(get_file("/../meson.build"), 404);
}

Test(server, it_prints_its_address_unless_it_is_quiet)
{
    cr_redirect_stdout();
    set_up();
    build_with((keel_inspector_config){0});
    start();
    char expected[2 * FILENAME_MAX];
    snprintf(expected, sizeof expected, "inspector: %s\n", address);
    cr_assert_stdout_eq_str(expected);
}

Test(server, it_listens_on_loopback_alone)
{
    int listeners = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++) {
        struct sockaddr_in bound = {0};
        if (getsockname(descriptor, (struct sockaddr *)&bound, &(socklen_t){sizeof bound}) != 0 ||
            bound.sin_family != AF_INET || ntohs(bound.sin_port) != port())
            continue;
        cr_assert_eq(ntohl(bound.sin_addr.s_addr), INADDR_LOOPBACK);
        listeners++;
    }
    cr_assert_eq(listeners, 1);
}

Test(server, a_port_in_use_fails_the_start_and_can_be_had_once_it_is_free)
{
    keel_game *first = game;
    game = NULL;
    build(.port = port());
    game = keel_builder_finish(builder);
    cr_assert_not(keel_game_start(game));
    assert_error_among(&errors, KEEL_ERROR_DUPLICATE, "127.0.0.1:", "the port is in use");
    error_log_clear(&errors);
    cr_assert_null(keel_inspector_url(game));

    keel_game_destroy(first);
    cr_assert(keel_game_start(game));
    cr_assert(strncmp(keel_inspector_url(game), address, strlen(address) - strlen(token()) - 1) == 0);
}

Test(server, a_negative_linger_is_refused)
{
    build(.linger_ns = -1);
    cr_assert_null(keel_builder_finish(builder));
    assert_error_among(&errors, KEEL_ERROR_ARGUMENT, "negative linger_ns");
    error_log_clear(&errors);
}

Test(server, a_request_waits_for_the_game_and_a_tick_alone_answers_it)
{
    int connection = begin("PUT field?state=Score&path=points", "-1000000");
    cr_assert_not(has_answer(connection, 20));
    cr_assert_eq(keel_state(game, Score)->points, 0);
    while (!has_answer(connection, 1))
        run_ticks(1);
    cr_assert_eq(receive(connection), 200);
    cr_assert_lt(keel_state(game, Score)->points, 0);
}

Test(server, stalled_and_vanished_clients_hold_up_neither_the_game_nor_others)
{
    static char label[16 << 20]; /* makes a save that no socket's buffer holds */
    memset(label, 'x', sizeof label - 1);
    expect("POST pause", NULL);
    keel_set_field(world, ship, Cargo, label, KEEL_STRING(label));
    int deaf = begin("GET save", NULL);
    while (!has_answer(deaf, 1))
        keel_game_render(game);
    keel_set_field(world, ship, Cargo, label, KEEL_STRING(""));

    int silent = open_connection();
    int halfway = open_connection();
    send_text(halfway,
              "PUT /%s/api/field?state=Score&path=points HTTP/1.1\r\nHost: localhost:%u\r\nContent-Length: "
              "9\r\n\r\n1",
              token(), port());
    for (int count = 0; count < 20; count++)
        close(begin("GET entities", NULL));

    run_ticks(50);
    expect("GET status", NULL);
    assert_at("/tick", "50");
    close(halfway);
    close(silent);
    close(deaf);
    expect("GET data?role=state", NULL);
    assert_at("/data/0/fields/0/value", "500");
}

Test(server, stopping_the_game_ends_the_requests_that_wait)
{
    int waiting = begin("PUT field?state=Score&path=points", "1");
    cr_assert_not(has_answer(waiting, 20));
    cr_assert(keel_game_stop(game));
    cr_assert_null(keel_inspector_url(game));
    cr_assert_neq(receive(waiting), 200);
    cr_assert_eq(keel_state(game, Score)->points, 0);
}
