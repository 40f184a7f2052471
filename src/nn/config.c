#include "nn/config.h"

#include <string.h>

static const backbone *const backbones[] = {&backbone_bert, &backbone_deberta};

static int unsupported(const char *path, const char *key, const char *supported) {
    return error_unavailable(REASON_TRANSPORT, "Cannot run the model in %s: %s must be %s.", path,
                             key, supported);
}

static int check_setting(json_t *config, const backbone_setting *setting, const char *path) {
    json_t *supported = json_loads(setting->supported, JSON_DECODE_ANY, NULL);
    json_t *found = json_object_get(config, setting->key);
    bool agrees = found ? json_equal(found, supported)
                        : strcmp(setting->supported, setting->when_absent) == 0;
    json_decref(supported);
    return agrees ? SAYSO_OK : unsupported(path, setting->key, setting->supported);
}

static int read_sizes(encoder_shape *shape, json_t *config, const char *path) {
    const struct {
        const char *key;
        uint64_t *size;
        json_int_t multiple, most;
    } sizes[] = {
        {"num_hidden_layers", &shape->layers, 1, 256},
        {"hidden_size", &shape->width, WIDTH_MULTIPLE, MAX_LINEAR_INPUTS},
        {"intermediate_size", &shape->inner_width, WIDTH_MULTIPLE, MAX_LINEAR_INPUTS},
        {"num_attention_heads", &shape->heads, 1, 256},
        {"vocab_size", &shape->vocabulary, 1, 1 << 24},
        {"max_position_embeddings", &shape->max_length, 1, MAX_LENGTH},
    };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        json_int_t size = json_integer_value(json_object_get(config, sizes[i].key));
        if (size < 1 || size > sizes[i].most || size % sizes[i].multiple != 0)
            return unsupported(path, sizes[i].key, "a size that the engine takes");
        *sizes[i].size = (uint64_t)size;
    }
    if (shape->width != shape->heads * MAX_HEAD_WIDTH &&
        shape->width != shape->heads * MAX_HEAD_WIDTH / 2)
        return unsupported(path, "hidden_size / num_attention_heads", "32 or 64");
    shape->epsilon = json_number_value(json_object_get(config, "layer_norm_eps"));
    return shape->epsilon > 0 ? SAYSO_OK : unsupported(path, "layer_norm_eps", "above zero");
}

static int interpret(encoder_shape *shape, const backbone **architecture, json_t *config,
                     const char *path) {
    const char *type = json_string_value(json_object_get(config, "model_type"));
    for (size_t i = 0; type && i < COUNT_OF(backbones); i++) {
        if (strcmp(type, backbones[i]->model_type) != 0)
            continue;
        *architecture = backbones[i];
        for (const backbone_setting *setting = backbones[i]->settings; setting->key; setting++)
            TRY(check_setting(config, setting, path));
        return read_sizes(shape, config, path);
    }
    return unsupported(path, "model_type", "one that sayso knows");
}

int config_read(encoder_shape *shape, const backbone **architecture, const char *path) {
    json_error_t error;
    json_t *config = json_load_file(path, 0, &error);
    if (!config)
        return error_unavailable(REASON_TRANSPORT, "Cannot read %s: %s.", path, error.text);
    int status = interpret(shape, architecture, config, path);
    json_decref(config);
    return status;
}
