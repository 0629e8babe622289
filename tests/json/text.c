/* Text as people and their editors write it. */
#include "fixture.h"

#include <uchar.h>

JSON_SUITE(text);

#define CLEAN "{\"entities\": [{\"name\": \"Åse 剑 🚀\", \"Health\": {\"hp\": 30}}]}"

static void assert_reads_as_clean(const void *text, size_t size)
{
    use(usual_builder());
    write_file("typed.json", text, size);
    cr_assert(error_log_explain(&errors, keel_json_load_into_game(game, "typed.json", NULL)));
    cr_assert(keel_world_count(world) == 1 && GET(at("Åse 剑 🚀"), Health).hp == 30);
}

Test(text, marks_comments_commas_and_spellings_read_like_the_clean_file)
{
    const char *const texts[] = {
        CLEAN,
        "\xef\xbb\xbf" CLEAN "\r\n\r\n",
        "// a level\r{\"entities\"/**/: [ // */\r\n{\"name\": \"Åse 剑 🚀\", /* \" */ \"Health\": {\"hp\": "
        "30,},},],} // end",
        "{\"entities\":\u00a0[{\"name\":\u3000\"\\u00c5se \\u5251 \\ud83d\\uDE80\",\t\"He\\u0061lth\": "
        "{\"hp\": 30.0}}]}",
        "{\"format\": 1.0, \"entities\": [{\"Health\": {\"hp\": 3E+1}, \"name\": \"Åse 剑 🚀\"}]}",
        "{\"entities\": [{\"name\": \"Åse 剑 🚀\", \"Health\": {\"hp\": 3000e-2/* thirty */}}]}",
    };
    for (size_t index = 0; index < LENGTH(texts); index++)
        assert_reads_as_clean(texts[index], strlen(texts[index]));
}

static void assert_wide_reads_as_clean(unsigned char *text, size_t size, size_t unit)
{
    for (int order = 0; order < 2; order++) {
        assert_reads_as_clean(text, size - unit);
        assert_reads_as_clean(text + unit, size - 2 * unit);
        for (size_t start = 0; start < size; start += unit) {
            for (size_t low = start, high = start + unit - 1; low < high; low++, high--) {
                unsigned char byte = text[low];
                text[low] = text[high];
                text[high] = byte;
            }
        }
    }
}

Test(text, utf_16_and_32_read_in_either_order_with_or_without_a_mark)
{
    char16_t sixteen[] = u"\ufeff" CLEAN;
    char32_t thirty_two[] = U"\ufeff" CLEAN;
    assert_wide_reads_as_clean((unsigned char *)sixteen, sizeof sixteen, sizeof *sixteen);
    assert_wide_reads_as_clean((unsigned char *)thirty_two, sizeof thirty_two, sizeof *thirty_two);

    cr_assert_not(
        keel_json_load_into_game(game, NULL, &(keel_json_load_desc){.text = (char *)sixteen, .size = 9}));
    assert_error(&errors, KEEL_ERROR_FORMAT, ":1:4:", "UTF-16", "cut short");
}

Test(text, what_json_c_would_let_pass_is_refused)
{
    assert_refused("{\"entities\": [{\"Health\": {\"hp\": 1,\n\"h\\u0070\": 2}}]}", DUPLICATE,
                   "a.json:2:1: entities[0].Health.hp", "repeated; it is also on line 1");
    assert_refused(CLEAN "\n{}", FORMAT, "a.json:2:1:", "nothing after the end");
    assert_refused("{\"entities\": [{\"name\": \"a\\ud83d\"}]}", FORMAT, "1:26:", "half of a character");
    assert_refused("{\"entities\": [{\"name\": \"a\\u0000b\"}]}", FORMAT, "\\u0000");
    assert_refused("{\"entities\": [{\"name\": \"\xc5se\"}]}", FORMAT, "1:25:", "0xc5",
                   "save the file as UTF-8");
    cr_assert_not(
        keel_json_load_into_game(game, NULL, &(keel_json_load_desc){.text = "{}  \0{}", .size = 7}));
    assert_error(&errors, KEEL_ERROR_FORMAT, "1:5:", "0x00");
}

Test(text, slips_of_the_hand_are_explained)
{
    assert_refused(" // nothing", FORMAT, "it is empty");
    assert_refused("{\"entities\": [\n{}", FORMAT, "2:3:", "before the '[' on line 1 is closed");
    assert_refused("{\"entities\": [{} {}]}", FORMAT, "1:18: entities:", "expected ',' or ']'");
    assert_refused("{\"entities\": [,]}", FORMAT, "expected a value");
    assert_refused("{entities: []}", FORMAT, "a key in double quotes, but found 'entities'");
    assert_refused("{'entities': []}", FORMAT, "plain double quotes");
    assert_refused("{\u201centities\u201d: []}", FORMAT, "plain double quotes");
    assert_refused("{\"entities\" []}", FORMAT, "expected ':'");
    assert_refused("{\"entities: [],\n}", FORMAT, "1:2:", "not closed on its line");
    assert_refused("{\"a\": \"C:\\games\"}", FORMAT, "write a backslash itself as \\\\");
    assert_refused("{} /* and", FORMAT, "1:4:", "never closed");
    assert_refused("{\"a\": True}", FORMAT, "found 'True'");
    assert_refused("{\"a\": 010}", FORMAT, "needless 0");
    const char *const numbers[] = {"1.2.3", "0x10", "1e", "-", "+1", ".5", "1f", "1-2", "1e5-2"};
    for (size_t index = 0; index < LENGTH(numbers); index++)
        assert_refused(repeated("{\"a\": ", numbers[index], 1, "}"), FORMAT, "1:7: a: expected a number",
                       numbers[index]);
}

Test(text, a_message_cannot_command_the_terminal)
{
    assert_refused("{\"\\u001b[2J\\u009b\": 1}", NOT_FOUND, "the key \"?[2J??\"");
}

Test(text, a_scene_that_is_cut_anywhere_is_refused)
{
    const char *text = read_file(SAMPLE);
    for (size_t size = 1; size < strlen(text) - 1; size++) {
        cr_assert_not(
            keel_json_load_into_game(game, "cut.json", &(keel_json_load_desc){.text = text, .size = size}));
        assert_error(&errors, KEEL_ERROR_FORMAT, "cut.json:");
    }
    cr_assert_eq(keel_world_entities(world, NULL, 0), 0);
}
