#include <string.h>

#include "approval/effects/table.h"
#include "approval/effects/wildcards.h"
#include "support/support.h"

TEST(every_built_in_row_is_well_formed) {
    arena memory = {0};
    for (const table_row *const *rows = BUILT_IN_TABLES; *rows; rows++) {
        for (const table_row *row = *rows; row->kind != ROW_END; row++) {
            const char *field, *fault = table_row_fault(&field, row, &memory);
            if (fault)
                fail_msg("%s of \"%s\": %s", field, row->match, fault);
            assert_int_equal(row->kind >= ROW_LOW, row->says != NULL);
        }
    }
    arena_free(&memory);
}

TEST(no_program_hides_another) {
    arena memory = {0};
    for (const table_row *const *rows = BUILT_IN_TABLES; *rows; rows++) {
        for (const table_row *row = *rows; row->kind != ROW_END; row++) {
            for (text names = text_of(row->match); row->kind == ROW_PROGRAM && names.length > 0;) {
                text name = text_take_until(&names, '|');
                const char *program = arena_format(&memory, "%.*s", (int)name.length, name.bytes);
                if (!strchr(program, '[') && table_find(program) != row)
                    fail_msg("%s is listed twice", program);
            }
        }
    }
    arena_free(&memory);
}

TEST(the_names_of_roles_and_traits_keep_step_with_their_enumerations) {
    unsigned traits = 0;
    assert_int_equal(role_of(text_of("local-sql")), ROLE_INVALID - 1);
    assert_true(traits_add(&traits, text_of("recursive:delegates")));
    assert_int_equal(traits, TRAIT_RECURSIVE | TRAIT_DELEGATES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_row_is_well_formed),
        cmocka_unit_test(no_program_hides_another),
        cmocka_unit_test(the_names_of_roles_and_traits_keep_step_with_their_enumerations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
