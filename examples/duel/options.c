/* Flags are spelt as the other games' are: in full, with a value after a space or an equals sign. */
#include "options.h"

#include <enet/enet.h>

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
        "Usage: duel [FLAGS]                  wait for the other player\n"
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
        "  --autoplay       let a script play this side\n"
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

/* One of the three pointers says where its value goes. */
typedef struct flag {
    const char *name;
    bool *given;
    const char **address;
    uint32_t *number;
    uint32_t lowest, highest;
} flag;

static bool take_number(const flag *flag, const char *text)
{
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, DECIMAL);
    if (!isdigit((unsigned char)text[0]) || *end || value < flag->lowest || value > flag->highest)
        return complain("%s needs a whole number from %u to %u, not '%s'", flag->name, (unsigned)flag->lowest,
                        (unsigned)flag->highest, text);
    *flag->number = (uint32_t)value;
    return true;
}

static bool take(const flag *flag, const char *text)
{
    if (flag->given) {
        *flag->given = true;
        return !text || complain("%s takes no value, but was given '%s'", flag->name, text);
    }
    if (!text)
        return complain("%s needs a value", flag->name);
    if (flag->number)
        return take_number(flag, text);
    *flag->address = text;
    return enet_address_set_host_ip(&(ENetAddress){0}, text) == 0 ||
           complain("%s needs an IPv4 address, such as 127.0.0.1, not '%s'", flag->name, text);
}

static const flag *find(const flag *flags, const char *argument)
{
    size_t length = strcspn(argument, "=");
    for (; flags->name; flags++) {
        if (strlen(flags->name) == length && strncmp(flags->name, argument, length) == 0)
            return flags;
    }
    return NULL;
}

bool options_parse(duel_options *options, int count, char **arguments)
{
    const flag flags[] = {
        {"--join", .address = &options->join},
        {"--bind", .address = &options->bind},
        {"--port", .number = &options->port, .highest = UINT16_MAX},
        {"--ticks", .number = &options->ticks, .lowest = 1, .highest = MAX_TICKS},
        {"--delay", .number = &options->delay_ms, .highest = MAX_DELAY_MS},
        {"--loss", .number = &options->loss_percent, .highest = MAX_LOSS_PERCENT},
        {"--timeout", .number = &options->timeout_seconds, .lowest = 1, .highest = MAX_TIMEOUT_SECONDS},
        {"--autoplay", .given = &options->autoplay},
        {"--help", .given = &options->help},
        {0},
    };
    *options = (duel_options){
        .port = DEFAULT_PORT, .ticks = DEFAULT_TICKS, .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    for (int i = 1; i < count; i++) {
        const flag *flag = find(flags, arguments[i]);
        if (!flag)
            return complain("unknown flag '%s'; --help lists the flags", arguments[i]);
        const char *text = strchr(arguments[i], '=');
        if (text)
            text++;
        else if (!flag->given && i + 1 < count && strncmp(arguments[i + 1], "--", 2) != 0)
            text = arguments[++i];
        if (!take(flag, text))
            return false;
    }
    return !options->join || options->port ||
           complain("--join needs the port that the other side printed, not 0");
}
