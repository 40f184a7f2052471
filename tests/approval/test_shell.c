#include <string.h>

#include "approval/shell/shell.h"
#include "support/json.h"
#include "support/support.h"

/* Each command's words, with ? after a computed one and * after a pattern. */
static const char *outline(arena *memory, const char *line) {
    shell_script script;
    assert_ok(shell_parse(&script, memory, text_of(line)));
    text_builder out = {.memory = memory};
    for (size_t i = 0; i < script.commands.count; i++) {
        for (const shell_word *word = script.commands.items[i]->words; word; word = word->next)
            text_append(&out,
                        text_of(arena_format(memory, "<%s>%s%s", word->text,
                                             word->computed ? "?" : "", word->pattern ? "*" : "")));
        text_append(&out, text_of(";"));
    }
    return text_built(&out).bytes;
}

TEST(every_command_is_listed_with_its_words) {
    static const char *const cases[][2] = {
        {"", ""},
        {"a 'b c'\"d\"\\;e # f; g", "<a><b cd;e>;"},
        {"a && b | c & d\ne", "<a>;<b>;<c>;<d>;<e>;"},
        {"a $x \"$(b)\" '$y' `c`", "<b>;<c>;<a><$x>?<$(b)>?<$y><`c`>?;"},
        {"a *.c '*' ~/b {c,d} {} HEAD~1 [", "<a><*.c>*<*><~/b>*<{c,d}>*<{}><HEAD~1><[>;"},
        {"x=$(a) b y=1 >c", "<a>;<b><y=1>;"},
        {"a <<E\n$(b)\nE\nc <<'E'\n$(d)\nE", "<a>;<b>;<c>;"},
        {"{ a; } >b", "<a>;;"},
        {"for x in 1; do a; done", "<a>;;"},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(outline(&memory, cases[i][0]), cases[i][1]);
    arena_free(&memory);
}

static void assert_refused(text line, const char *cause) {
    arena memory = {0};
    shell_script script;
    if (shell_parse(&script, &memory, line) != SAYSO_INVALID)
        fail_msg("accepted: %.80s", line.bytes);
    assert_error_says(cause);
    arena_free(&memory);
}

TEST(what_is_broken_or_differs_between_shells_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"ab 'c", "an unclosed quote at byte 5"},
        {"a &&", "no command"},
        {"if a; then b", "no `fi`"},
        {"a;&>b", "outside a case"},
        {"a )", "unmatched"},
        {"a <<E\nb", "no end"},
        {"f() { a; }", "a function"},
        {"a *(e:b:)", "parenthesis"},
        {"case a in esac", "keyword"},
        {"x[a]=1", "array"},
        {"((x))", "arithmetic"},
        {"a $((x[1]))", "arithmetic"},
        {"a ${x:=b}", "${...}"},
        {"a ${!x}", "${...}"},
        {"a ${x@P}", "${...}"},
        {"a ${(e)x}", "${...}"},
        {"a $x[1]", "read differently"},
        {"a $[1]", "read differently"},
        {"a \"$\\\n(b)\"", "read differently"},
        {"a $'\\x41'", "escape"},
        {"a >! b", "read differently"},
        {"a <1-2> b", "read differently"},
        {"a >&b", "no descriptor"},
        {"a &>b c", "after &>"},
        {"a {x}>b", "sets a variable"},
        {"a `b \\`c\\``", "backquotes"},
        {"a <<EF\nE\\\nF\nb\nEF", "different lines"},
        {"a $(b <<E\nE)\nc\nE\n)", "different lines"},
        {"r\\\nm", "split"},
        {"a\rb", "control character"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(text_of(cases[i][0]), cases[i][1]);
    assert_refused((text){"a\0b", 3}, "NUL");
}

TEST(depth_and_length_are_bounded) {
    static const char *const openers[] = {"( ", "{ ", "a $(", "a \"$(", "a <(", "if "};
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        assert_refused(text_of(repeated(&memory, openers[i], 100000)), "nesting");
    assert_refused(text_of(repeated(&memory, "a", SHELL_MAX_BYTES + 1)), "longer than");

    shell_script script;
    assert_ok(shell_parse(&script, &memory,
                          text_of(repeated(&memory, "abc&&de|fg;hijk\n", SHELL_MAX_PARTS / 4))));
    assert_int_equal(script.commands.count, SHELL_MAX_PARTS);
    assert_refused(text_of(repeated(&memory, "a ", SHELL_MAX_PARTS + 1)), "words and expansions");
    arena_free(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_is_listed_with_its_words),
        cmocka_unit_test(what_is_broken_or_differs_between_shells_is_refused_with_its_cause),
        cmocka_unit_test(depth_and_length_are_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
