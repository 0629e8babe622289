#include "options.h"

#include <enet/enet.h>

#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_PORT = 28600,
    DEFAULT_TICKS = 3600,
    DEFAULT_TIMEOUT_SECONDS = 30,
    MAX_TICKS = 100000000,
    MAX_LOSS_PERCENT = 90,
    MAX_TIMEOUT_SECONDS = 3600,
    DECIMAL = 10,
};

void options_print_help(void)
{
    printf(
        "usage: duel [FLAGS]                  wait for the other player\n"
        "       duel --join ADDRESS [FLAGS]   join one who waits, such as at 127.0.0.1\n"
        "\n"
        "Two players dodge and shoot, with rollback. W and S or the arrows move, space fires, Q leaves.\n"
        "\n"
        "  --port N         the UDP port to wait at or join (default: %d); 0 waits at any free one\n"
        "  --bind ADDRESS   this side's IPv4 address (default: 127.0.0.1, or any to join another machine)\n"
        "  --ticks N        the match's length, at 60 a second; both sides must agree (default: %d)\n"
        "  --delay MS       hold back each packet that this side sends, for up to %d milliseconds\n"
        "  --loss PERCENT   drop that share of them, up to %d\n"
        "  --timeout S      give up after waiting this many seconds for the other side (default: %d)\n"
        "  --bot            let a script play this side\n"
        "  --help           print this and stop\n",
        DEFAULT_PORT, DEFAULT_TICKS, MAX_DELAY_MS, MAX_LOSS_PERCENT, DEFAULT_TIMEOUT_SECONDS);
}

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("duel: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    return false;
}

static bool take_number(const char *flag, uint32_t lowest, uint32_t highest, uint32_t *number)
{
    char *end = NULL;
    unsigned long long value = strtoull(optarg, &end, DECIMAL);
    if (!isdigit((unsigned char)optarg[0]) || *end || value < lowest || value > highest)
        return complain("%s needs a whole number from %u to %u, not '%s'", flag, (unsigned)lowest,
                        (unsigned)highest, optarg);
    *number = (uint32_t)value;
    return true;
}

static bool take_address(const char *flag, const char **address)
{
    *address = optarg;
    return enet_address_set_host_ip(&(ENetAddress){0}, optarg) == 0 ||
           complain("%s needs an IPv4 address, such as 127.0.0.1, not '%s'", flag, optarg);
}

static bool take_flag(duel_options *options, int flag, const char *argument)
{
    switch (flag) {
    case 'j':
        return take_address("--join", &options->join);
    case 'a':
        return take_address("--bind", &options->bind);
    case 'p':
        return take_number("--port", 0, UINT16_MAX, &options->port);
    case 't':
        return take_number("--ticks", 1, MAX_TICKS, &options->ticks);
    case 'd':
        return take_number("--delay", 0, MAX_DELAY_MS, &options->delay_ms);
    case 'l':
        return take_number("--loss", 0, MAX_LOSS_PERCENT, &options->loss_percent);
    case 'w':
        return take_number("--timeout", 1, MAX_TIMEOUT_SECONDS, &options->timeout_seconds);
    case 'b':
        options->bot = true;
        return true;
    case 'h':
        options->help = true;
        return true;
    case ':':
        return complain("%s needs a value", argument);
    default:
        return complain("unknown flag '%s'; --help lists the flags", argument);
    }
}

bool options_parse(duel_options *options, int count, char **arguments)
{
    static const struct option flags[] = {
        {"join", required_argument, NULL, 'j'},    {"bind", required_argument, NULL, 'a'},
        {"port", required_argument, NULL, 'p'},    {"ticks", required_argument, NULL, 't'},
        {"delay", required_argument, NULL, 'd'},   {"loss", required_argument, NULL, 'l'},
        {"timeout", required_argument, NULL, 'w'}, {"bot", no_argument, NULL, 'b'},
        {"help", no_argument, NULL, 'h'},          {NULL, 0, NULL, 0},
    };
    *options = (duel_options){
        .port = DEFAULT_PORT, .ticks = DEFAULT_TICKS, .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    while (optind < count) {
        const char *argument = arguments[optind];
        if (!take_flag(options, getopt_long(count, arguments, "+:h", flags, NULL), argument))
            return false;
    }
    return !options->join || options->port ||
           complain("--join needs the port that the other side printed, not 0");
}
