#include "support/support.h"

#include "nn/config.h"

static const char base[] =
    "{\"model_type\":\"deberta-v2\",\"relative_attention\":true,\"position_biased_input\":false,"
    "\"position_buckets\":256,\"norm_rel_ebd\":\"layer_norm\",\"pos_att_type\":[\"p2c\",\"c2p\"],"
    "\"share_att_key\":true,\"num_hidden_layers\":2,\"hidden_size\":128,\"intermediate_size\":256,"
    "\"num_attention_heads\":2,\"vocab_size\":50,\"max_position_embeddings\":512,"
    "\"layer_norm_eps\":1e-7}";

/* Reads the base with `key` set to the JSON `value`, or without `key` if that is NULL. */
static int read_changed(encoder_shape *shape, const char *key, const char *value) {
    arena memory = {0};
    const char *path = arena_format(&memory, "%s/config.json", scratch_folder(&memory));
    json_t *config = json_loads(base, 0, NULL);
    json_object_del(config, key);
    if (value)
        json_object_set_new(config, key, json_loads(value, JSON_DECODE_ANY, NULL));
    assert_int_equal(json_dump_file(config, path, 0), 0);
    json_decref(config);
    const backbone *architecture;
    int status = config_read(shape, &architecture, path);
    arena_free(&memory);
    return status;
}

TEST(sizes_are_read) {
    encoder_shape shape;
    assert_ok(read_changed(&shape, "hidden_act", "\"gelu\""));
    assert_int_equal(shape.layers, 2);
    assert_int_equal(shape.width, 128);
    assert_int_equal(shape.inner_width, 256);
    assert_int_equal(shape.vocabulary, 50);
}

TEST(what_the_engine_does_not_implement_is_refused_by_name) {
    static const char *const changes[][2] = {
        {"model_type", "\"t5\""},     {"hidden_act", "\"relu\""},  {"conv_kernel_size", "3"},
        {"relative_attention", NULL}, {"hidden_size", "100"},      {"vocab_size", "-1"},
        {"num_attention_heads", "8"}, {"num_hidden_layers", NULL}, {"layer_norm_eps", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        encoder_shape shape;
        assert_int_equal(read_changed(&shape, changes[i][0], changes[i][1]), SAYSO_UNAVAILABLE);
        assert_error_says(changes[i][0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_read),
        cmocka_unit_test(what_the_engine_does_not_implement_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
