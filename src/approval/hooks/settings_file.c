#include "approval/hooks/settings_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/pattern.h"
#include "config/fields.h"

enum { MAX_BYTES = 8 * 1024 * 1024, INDENT = 2, NEW_MODE = 0600, MODE_BITS = 07777 };
enum { SHORT_DIGITS = 15 };

static int parse(settings_file *self) {
    TRY(json5_parse(&self->root, self->memory, self->path, self->bytes));
    return field_expect(self->root, JSON5_OBJECT);
}

static int lock_folder(settings_file *self, const char *path) {
    TRY(files_make_parents(path));
    const char *folder = dirname(text_copy(self->memory, text_of(path)));
    self->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return self->lock >= 0 && flock(self->lock, LOCK_EX) == 0 ? SAYSO_OK
                                                              : files_error("lock", folder);
}

static int read_bytes(settings_file *self) {
    struct stat facts;
    if (lstat(self->path, &facts) != 0 && errno == ENOENT)
        return SAYSO_OK;
    char *real = arena_new(self->memory, char, PATH_MAX);
    if (!realpath(self->path, real) || stat(real, &facts) != 0)
        return files_error("read", self->path);
    self->path = real;
    self->mode = facts.st_mode & MODE_BITS;
    if (!S_ISREG(facts.st_mode) || facts.st_size > MAX_BYTES)
        return error_invalid("%s is not a plain file of at most 8 MiB. Mend it first.", real);
    FILE *file = fopen(real, "rbe");
    if (!file)
        return files_error("read", real);
    char *bytes = arena_new(self->memory, char, (size_t)facts.st_size + 1);
    text whole = {bytes, fread(bytes, 1, (size_t)facts.st_size, file)};
    int status = ferror(file) ? files_error("read", real) : SAYSO_OK;
    fclose(file);
    if (text_trimmed(whole).length > 0)
        self->bytes = whole;
    return status;
}

static int parse_strictly(json_t **out, const settings_file *self, text piece, size_t first_line,
                          size_t flags) {
    json_error_t error;
    *out = json_loadb(piece.bytes, piece.length,
                      flags | JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    return *out ? SAYSO_OK
                : error_invalid("%s is not plain JSON at line %zu, so it was left alone. Take out "
                                "the comment, trailing comma, repeated key or huge number there.",
                                self->path, first_line + (size_t)error.line - 1);
}

int settings_file_open(settings_file *out, arena *memory, const char *path, bool takes_comments) {
    *out = (settings_file){memory, path, .lock = -1, .mode = NEW_MODE, .bytes = text_of("{\n}\n")};
    TRY(lock_folder(out, path));
    TRY(read_bytes(out));
    TRY(parse(out));
    json_t *whole = NULL;
    const text unmarked = text_without_byte_order_mark(out->bytes);
    int status = takes_comments ? SAYSO_OK
                                : parse_strictly(&whole, out, unmarked, 1, JSON_DECODE_INT_AS_REAL);
    json_decref(whole);
    return status;
}

static text between(const settings_file *self, size_t start, size_t end) {
    return (text){self->bytes.bytes + start, end - start};
}

int settings_file_get(json_t **out, const settings_file *self, const char *key) {
    const json5 *member = json5_member(self->root, text_of(key));
    *out = NULL;
    return member ? parse_strictly(out, self, between(self, member->start, member->end),
                                   member->line, 0)
                  : SAYSO_OK;
}

static int replace_between(settings_file *self, size_t start, size_t end, const char *with) {
    self->bytes = text_join(self->memory, between(self, 0, start), with,
                            between(self, end, self->bytes.length));
    return parse(self);
}

static text dumped(arena *memory, const json_t *value, size_t style) {
    style |= JSON_INDENT(INDENT) | JSON_ENCODE_ANY;
    size_t length = json_dumpb(value, NULL, 0, style);
    char *bytes = arena_new(memory, char, length + 1);
    return (text){bytes, json_dumpb(value, bytes, length, style)};
}

/* With all its digits, 0.1 would come back as 0.10000000000000001. */
static const char *indented(arena *memory, const json_t *value) {
    static pattern line_end = PATTERN("\n");
    text written = dumped(memory, value, JSON_REAL_PRECISION(SHORT_DIGITS));
    json_t *again =
        json_loadb(written.bytes, written.length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (!json_equal(value, again))
        written = dumped(memory, value, 0);
    json_decref(again);
    return pattern_replace(memory, &line_end, written, "\n  ").bytes;
}

/* It takes one comma along. Where comments are in the way, an empty object stays. */
static int remove_member(settings_file *self, const json5 *member) {
    static pattern key = PATTERN(",?\\s*+\"\\w++\"\\s*+:\\s*+\\z"), comma = PATTERN("\\A\\s*+,");
    text before, after = {0};
    if (!pattern_find(&before, &key, between(self, 0, member->start)))
        return replace_between(self, member->start, member->end, "{}");
    if (before.bytes[0] != ',' && self->root->children.count > 1 &&
        !pattern_find(&after, &comma, between(self, member->end, self->bytes.length)))
        return replace_between(self, member->start, member->end, "{}");
    return replace_between(self, member->start - before.length, member->end + after.length, "");
}

int settings_file_set(settings_file *self, const char *key, const json_t *value) {
    const json5 *member = json5_member(self->root, text_of(key));
    if (!value)
        return member ? remove_member(self, member) : SAYSO_OK;
    const char *written = indented(self->memory, value);
    if (member)
        return replace_between(self, member->start, member->end, written);
    size_t inside = self->root->start + 1;
    return replace_between(self, inside, inside,
                           arena_format(self->memory, "\n  \"%s\": %s%s", key, written,
                                        self->root->children.count > 0 ? "," : ""));
}

int settings_file_save(const settings_file *self) {
    char *draft = arena_format(self->memory, "%s.XXXXXX", self->path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return files_error("write", self->path);
    int status = fchmod(file, self->mode) == 0
                     ? files_write(file, draft, self->bytes.bytes, self->bytes.length)
                     : files_error("write", draft);
    if (status == SAYSO_OK)
        status = files_publish(file, draft, self->path);
    if (status != SAYSO_OK)
        unlink(draft);
    close(file);
    return status;
}

void settings_file_close(settings_file *self) {
    if (self->lock >= 0)
        close(self->lock);
}
