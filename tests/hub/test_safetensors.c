#include "support/support.h"

#include <string.h>

#include "base/text.h"
#include "hub/safetensors.h"

static arena memory;

static text file_of(const char *dtype, const char *shape, const char *offsets, const void *data,
                    size_t size) {
    text header =
        text_of(arena_format(&memory, "{\"t\":{\"dtype\":\"%s\",\"shape\":%s,\"data_offsets\":%s}}",
                             dtype, shape, offsets));
    uint64_t header_size = header.length;
    text_builder file = {.memory = &memory};
    text_append(&file, (text){(const char *)&header_size, sizeof header_size});
    text_append(&file, header);
    text_append(&file, (text){data, size});
    return text_built(&file);
}

static int read_two_by_two(float out[4], text contents) {
    const char *path = arena_format(&memory, "%s/weights", scratch_folder(&memory));
    write_file(path, contents.bytes, contents.length);
    safetensors file;
    int status = safetensors_open(&file, path);
    if (status == SAYSO_OK)
        status = safetensors_read(out, &file, "t", 2, 2);
    safetensors_close(&file);
    return status;
}

static const float values[4] = {1, -2.5F, 0x1p-24F, 256};
static const uint16_t halves[4] = {0x3C00, 0xC100, 0x0001, 0x5C00};

TEST(each_dtype_reads_as_f32) {
    const uint16_t brain_floats[4] = {0x3F80, 0xC020, 0x3380, 0x4380};
    const text files[] = {file_of("F32", "[2,2]", "[0,16]", values, 16),
                          file_of("F16", "[2,2]", "[0,8]", halves, 8),
                          file_of("BF16", "[2,2]", "[0,8]", brain_floats, 8)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        float out[4];
        assert_ok(read_two_by_two(out, files[i]));
        assert_memory_equal(out, values, sizeof values);
    }
}

TEST(a_bad_tensor_is_refused_with_its_fault) {
    const uint16_t infinite[4] = {0, 0x7C00, 0, 0};
    const struct {
        text file;
        const char *fault;
    } cases[] = {
        {file_of("I16", "[2,2]", "[0,8]", halves, 8), "is not F32"},
        {file_of("F16", "[4]", "[0,8]", halves, 8), "another shape"},
        {file_of("F16", "[2,2]", "[0,6]", halves, 8), "cut short"},
        {file_of("F16", "[2,2]", "[-8,0]", halves, 8), "cut short"},
        {file_of("F16", "[2,2]", "[2,10]", halves, 8), "cut short"},
        {file_of("F16", "[2,2]", "null", halves, 8), "is missing"},
        {file_of("F16", "[2,2]", "[0,8]", infinite, 8), "not finite"},
        {text_of("<html>Not Found</html>"), "not safetensors"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float out[4];
        assert_int_equal(read_two_by_two(out, cases[i].file), SAYSO_UNAVAILABLE);
        assert_error_says(cases[i].fault);
    }
}

TEST(a_file_cut_anywhere_is_refused) {
    text file = file_of("F32", "[2,2]", "[0,16]", values, 16);
    float out[4];
    while (file.length-- > 0)
        assert_int_equal(read_two_by_two(out, file), SAYSO_UNAVAILABLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_dtype_reads_as_f32),
        cmocka_unit_test(a_bad_tensor_is_refused_with_its_fault),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&memory);
    return failed;
}
