#include "config/source.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "config/fields.h"

enum { MAX_BYTES = 1024 * 1024, MAX_FILES = 64, ENCODING_SAMPLE_BYTES = 4 };

static const char include_key[] = "$include";

typedef struct {
    arena *memory;
    path_list *paths;
    size_t bytes; /* so far */
} reading;

config_source source_locate(arena *memory, const char *named) {
    if (!named)
        named = environment_value("SAYSO_CONFIG");
    if (named && !*named)
        return (config_source){0};
    const char *path =
        named ? named : arena_format(memory, "%s/config.json5", files_own_config(memory));
    char folder[PATH_MAX];
    bool is_relative = path[0] != '/' && getcwd(folder, sizeof folder);
    return (config_source){.path = is_relative ? arena_format(memory, "%s/%s", folder, path)
                                               : text_copy(memory, text_of(path)),
                           .is_optional = !named};
}

static int read_bytes(text *out, reading *self, const char *path) {
    text_builder whole = {.memory = self->memory};
    FILE *file = fopen(path, "rbe");
    char piece[BUFSIZ];
    for (size_t length;
         file && self->bytes <= MAX_BYTES && (length = fread(piece, 1, sizeof piece, file));
         self->bytes += length)
        text_append(&whole, (text){piece, length});
    int fault = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    *out = text_built(&whole);
    if (fault)
        return error_invalid("Cannot read the configuration %s: %s. Check that path and its "
                             "permissions.",
                             path, strerror(fault));
    if (self->bytes > MAX_BYTES)
        return error_invalid("%s takes the configuration over its limit of 1 MiB. Shorten it.",
                             path);
    if (out->length >= ENCODING_SAMPLE_BYTES && memchr(out->bytes, 0, ENCODING_SAMPLE_BYTES))
        return error_invalid("%s looks like UTF-16, UTF-32 or binary data. Save it as UTF-8.",
                             path);
    return SAYSO_OK;
}

/* As OpenClaw merges: objects by key, arrays end to end, and otherwise the later value. */
static json5 *merge(arena *memory, json5 *base, json5 *later) {
    if (!base || base->kind != later->kind ||
        (base->kind != JSON5_OBJECT && base->kind != JSON5_ARRAY))
        return later;
    for (size_t i = 0; i < later->children.count; i++) {
        json5 *child = later->children.items[i];
        json5 *merged = merge(memory, json5_member(base, child->place.key), child);
        merged->place.parent = base;
        arena_push(memory, &base->children, merged);
    }
    if (base->kind == JSON5_OBJECT)
        json5_index(base, memory);
    return base;
}

static int read_file(json5 **out, reading *self, const char *path, json5_place place);

static int include(json5 **whole, reading *self, const json5 *name, json5_place place) {
    TRY(field_expect(name, JSON5_STRING));
    if (self->paths->count > MAX_FILES)
        return field_invalid(name, "makes more than 64 included files. Does one include itself?");
    const char *path = name->string.bytes, *slash = strrchr(name->file, '/');
    if (path[0] != '/' && slash)
        path = arena_format(self->memory, "%.*s/%s", (int)(slash - name->file), name->file, path);
    arena_push(self->memory, self->paths, path);
    json5 *part;
    TRY(read_file(&part, self, path, place));
    *whole = merge(self->memory, *whole, part);
    return SAYSO_OK;
}

static int resolve_includes(json5 **value, reading *self) {
    json5 *own = *value, *whole = NULL, *names = json5_member(own, text_of(include_key));
    size_t kept = 0;
    for (size_t i = 0; i < own->children.count; i++) {
        json5 *child = own->children.items[i];
        if (child != names) {
            TRY(resolve_includes(&child, self));
            own->children.items[kept++] = child;
        }
    }
    own->children.count = kept;
    if (own->kind == JSON5_OBJECT)
        json5_index(own, self->memory);
    if (!names)
        return SAYSO_OK;
    if (names->kind != JSON5_ARRAY)
        TRY(include(&whole, self, names, own->place));
    for (size_t i = 0; i < names->children.count; i++)
        TRY(include(&whole, self, names->children.items[i], own->place));
    *value = whole && kept == 0 ? whole : merge(self->memory, whole, own);
    return SAYSO_OK;
}

static int read_file(json5 **out, reading *self, const char *path, json5_place place) {
    text bytes;
    TRY(read_bytes(&bytes, self, path));
    TRY(json5_parse(out, self->memory, path, bytes));
    (*out)->place = place;
    return resolve_includes(out, self);
}

int source_read(const json5 **out, path_list *paths, arena *memory, config_source source) {
    *out = NULL;
    if (source.path)
        arena_push(memory, paths, source.path);
    if (!source.path || (source.is_optional && access(source.path, F_OK) != 0 &&
                         (errno == ENOENT || errno == ENOTDIR)))
        return SAYSO_OK;
    json5 *root;
    TRY(read_file(&root, &(reading){.memory = memory, .paths = paths}, source.path,
                  (json5_place){0}));
    *out = root;
    return field_expect(root, JSON5_OBJECT);
}
