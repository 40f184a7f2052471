/* The grammar of JSON5 1.0.0. */
#include "config/json5.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    MAX_DEPTH = 64,
    END = -1,
    NOT_UTF8 = -2,
    REPLACEMENT = 0xFFFD,
    BYTE_ORDER_MARK = 0xFEFF,
    LINE_SEPARATOR = 0x2028,
    PARAGRAPH_SEPARATOR = 0x2029,
    NON_JOINER = 0x200C,
    JOINER = 0x200D,
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATE_BITS = 10,
};

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

typedef struct {
    int32_t next; /* the character at `at`, END or NOT_UTF8 */
    size_t at, width, line, column;
} cursor;

typedef struct {
    arena *memory;
    const char *file;
    text source;
    cursor here;
    const json5 *inside; /* the value that an error is about */
} parser;

static int syntax_error(const parser *self, const char *problem) {
    const char *path = json5_path(self->memory, self->inside);
    if (self->here.next == NOT_UTF8)
        problem = "this is not UTF-8. Save the file as UTF-8";
    return error_invalid("%s is not valid JSON5 at line %zu, column %zu%s%s: %s.", self->file,
                         self->here.line, self->here.column, *path ? ", in " : "", path, problem);
}

static void advance(parser *self) {
    cursor *here = &self->here;
    int32_t passed = here->next;
    here->at += here->width;
    text rest = {self->source.bytes + here->at, self->source.length - here->at};
    here->next = rest.length > 0 ? text_take_character(&rest) : END;
    here->width = self->source.length - here->at - rest.length;
    if (here->next == REPLACEMENT && here->width == 1)
        here->next = NOT_UTF8;
    bool ends_line = passed == '\n' || (passed == '\r' && here->next != '\n');
    here->line += ends_line;
    here->column = ends_line ? 1 : here->column + (passed != BYTE_ORDER_MARK);
}

static bool is_one_of(int32_t character, const char *set) {
    return character > 0 && character < 0x80 && strchr(set, character);
}

static bool take_one_of(parser *self, const char *set) {
    bool found = is_one_of(self->here.next, set);
    if (found)
        advance(self);
    return found;
}

static bool take(parser *self, const char *word) {
    size_t length = strlen(word);
    if (self->source.length - self->here.at < length ||
        memcmp(self->source.bytes + self->here.at, word, length) != 0)
        return false;
    while (length-- > 0)
        advance(self);
    return true;
}

static text take_run_of(parser *self, const char *set) {
    text run = {self->source.bytes + self->here.at, 0};
    while (take_one_of(self, set))
        run.length++;
    return run;
}

static bool is_line_end(int32_t character) {
    return is_one_of(character, "\r\n") || character == LINE_SEPARATOR ||
           character == PARAGRAPH_SEPARATOR;
}

static bool is_space(int32_t character) {
    return is_line_end(character) || is_one_of(character, "\t\v\f") ||
           character == BYTE_ORDER_MARK || utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

static int skip_blanks(parser *self) {
    while (true) {
        cursor start = self->here;
        if (is_space(self->here.next)) {
            advance(self);
        } else if (take(self, "//")) {
            while (self->here.next != END && !is_line_end(self->here.next))
                advance(self);
        } else if (take(self, "/*")) {
            for (; !take(self, "*/"); advance(self)) {
                if (self->here.next == END) {
                    self->here = start;
                    return syntax_error(self, "this comment is not closed. End it with */");
                }
            }
        } else {
            return SAYSO_OK;
        }
    }
}

/* -1 unless `count` hexadecimal digits come next. */
static int32_t take_hex(parser *self, size_t count) {
    char digits[5] = {0};
    for (size_t i = 0; i < count; i++) {
        digits[i] = (char)self->here.next;
        if (!take_one_of(self, HEX_DIGITS))
            return -1;
    }
    return (int32_t)strtol(digits, NULL, 16);
}

static bool is_surrogate(int32_t unit, int32_t first) {
    return unit >= first && unit < first + (1 << SURROGATE_BITS);
}

/* After `\u`. Half of a surrogate pair has no UTF-8, and becomes U+FFFD. */
static int32_t take_unicode_escape(parser *self) {
    int32_t unit = take_hex(self, 4);
    if (!is_surrogate(unit, HIGH_SURROGATES))
        return is_surrogate(unit, LOW_SURROGATES) ? REPLACEMENT : unit;
    cursor after_first = self->here;
    int32_t low = take(self, "\\u") ? take_hex(self, 4) : -1;
    if (is_surrogate(low, LOW_SURROGATES))
        return 0x10000 + ((unit - HIGH_SURROGATES) << SURROGATE_BITS) + (low - LOW_SURROGATES);
    self->here = after_first;
    return REPLACEMENT;
}

/* After a backslash. */
static int read_escape(text_builder *out, parser *self) {
    static const char letters[] = "bfnrtv0", meanings[] = "\b\f\n\r\t\v\0";
    int32_t written = self->here.next, meant = written;
    if (take(self, "\r\n"))
        return SAYSO_OK;
    advance(self);
    if (is_line_end(written))
        return SAYSO_OK;
    if (written == 'u')
        meant = take_unicode_escape(self);
    else if (written == 'x')
        meant = take_hex(self, 2);
    else if (is_one_of(written, DIGITS) && (written != '0' || is_one_of(self->here.next, DIGITS)))
        meant = -1;
    else if (is_one_of(written, letters))
        meant = (unsigned char)meanings[strchr(letters, written) - letters];
    if (meant < 0)
        return syntax_error(self, "this escape is not valid. Write a backslash as \\\\");
    text_append_character(out, meant);
    return SAYSO_OK;
}

static int read_string(text *out, parser *self) {
    text_builder string = {.memory = self->memory};
    int32_t quote = self->here.next;
    advance(self);
    while (self->here.next != quote) {
        int32_t character = self->here.next;
        if (character < 0 || is_one_of(character, "\r\n"))
            return syntax_error(self,
                                "a string is not closed. End it with the quote that began it");
        advance(self);
        if (character == '\\')
            TRY(read_escape(&string, self));
        else
            text_append_character(&string, character);
    }
    advance(self);
    *out = text_built(&string);
    return SAYSO_OK;
}

static bool fits_name(int32_t character, bool is_first) {
    utf8proc_category_t category = utf8proc_category(character);
    if ((category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
        category == UTF8PROC_CATEGORY_NL || is_one_of(character, "$_"))
        return true;
    return !is_first && (category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ||
                         category == UTF8PROC_CATEGORY_ND || category == UTF8PROC_CATEGORY_PC ||
                         character == NON_JOINER || character == JOINER);
}

static int read_key(text *out, parser *self) {
    if (is_one_of(self->here.next, "\"'"))
        return read_string(out, self);
    text_builder name = {.memory = self->memory};
    while (true) {
        cursor start = self->here;
        bool escaped = take(self, "\\u");
        int32_t character = escaped ? take_hex(self, 4) : self->here.next;
        if (!fits_name(character, name.length == 0)) {
            self->here = start;
            break;
        }
        if (!escaped)
            advance(self);
        text_append_character(&name, character);
    }
    *out = text_built(&name);
    return name.length > 0 ? SAYSO_OK
                           : syntax_error(self, "expected a key, bare or in straight quotes, or }");
}

/* strtod never sees a decimal point, which would depend on the locale. */
static bool take_decimal(double *out, parser *self) {
    text whole = take_run_of(self, DIGITS), fraction = {"", 0};
    if (take(self, "."))
        fraction = take_run_of(self, DIGITS);
    if (whole.length + fraction.length == 0 || (whole.length > 1 && whole.bytes[0] == '0'))
        return false;
    double exponent = 0;
    if (take_one_of(self, "eE")) {
        double sign = self->here.next == '-' ? -1 : 1;
        take_one_of(self, "+-");
        text digits = take_run_of(self, DIGITS);
        if (digits.length == 0)
            return false;
        exponent = sign * fmin(strtod(text_copy(self->memory, digits), NULL), INT32_MAX);
    }
    *out = strtod(arena_format(self->memory, "%.*s%.*se%.0f", (int)whole.length, whole.bytes,
                               (int)fraction.length, fraction.bytes,
                               exponent - (double)fraction.length),
                  NULL);
    return true;
}

static bool take_magnitude(double *out, parser *self) {
    if (take(self, "Infinity")) {
        *out = INFINITY;
    } else if (take(self, "NaN")) {
        *out = NAN;
    } else if (take(self, "0x") || take(self, "0X")) {
        text digits = take_run_of(self, HEX_DIGITS);
        *out = strtod(arena_format(self->memory, "0x%.*s", (int)digits.length, digits.bytes), NULL);
        return digits.length > 0;
    } else {
        return take_decimal(out, self);
    }
    return true;
}

static int read_scalar(json5 *out, parser *self) {
    cursor start = self->here;
    if (take(self, "null"))
        return SAYSO_OK;
    out->kind = JSON5_BOOLEAN;
    if ((out->boolean = take(self, "true")) || take(self, "false"))
        return SAYSO_OK;
    out->kind = JSON5_NUMBER;
    take_one_of(self, "+-");
    if (take_magnitude(&out->number, self)) {
        out->number *= start.next == '-' ? -1 : 1;
        return SAYSO_OK;
    }
    self->here = start;
    return syntax_error(self, "expected a value. Text goes in straight quotes, true and false are "
                              "in lower case, and a comment starts with //");
}

static int read_value(json5 *out, parser *self, size_t depth);

static int read_child(json5 *container, parser *self, size_t depth) {
    json5 *child = arena_new(self->memory, json5, 1);
    child->place = (json5_place){.parent = container, .index = container->children.count};
    child->line = self->here.line;
    if (container->kind == JSON5_OBJECT) {
        TRY(read_key(&child->place.key, self));
        TRY(skip_blanks(self));
        if (!take(self, ":"))
            return syntax_error(self, "expected a colon. A key with a dash, a dot or a space goes "
                                      "in quotes");
        TRY(skip_blanks(self));
    }
    arena_push(self->memory, &container->children, child);
    return read_value(child, self, depth + 1);
}

static int read_container(json5 *out, parser *self, size_t depth) {
    if (depth == MAX_DEPTH)
        return syntax_error(self, "values are nested more than 64 deep");
    bool is_object = self->here.next == '{', may_go_on = true;
    out->kind = is_object ? JSON5_OBJECT : JSON5_ARRAY;
    advance(self);
    TRY(skip_blanks(self));
    while (!take(self, is_object ? "}" : "]")) {
        if (self->here.next == END) {
            self->inside = out;
            return syntax_error(self, arena_format(self->memory, "the %c of line %zu is not closed",
                                                   is_object ? '{' : '[', out->line));
        }
        if (!may_go_on)
            return syntax_error(self, is_object ? "expected a comma or } after the value"
                                                : "expected a comma or ] after the value");
        self->inside = out;
        TRY(read_child(out, self, depth));
        TRY(skip_blanks(self));
        may_go_on = take(self, ",");
        TRY(skip_blanks(self));
    }
    if (is_object)
        json5_index(out, self->memory);
    return SAYSO_OK;
}

static int read_value(json5 *out, parser *self, size_t depth) {
    self->inside = out;
    out->file = self->file;
    out->start = self->here.at;
    if (is_one_of(self->here.next, "{[")) {
        TRY(read_container(out, self, depth));
    } else if (is_one_of(self->here.next, "\"'")) {
        out->kind = JSON5_STRING;
        TRY(read_string(&out->string, self));
    } else {
        TRY(read_scalar(out, self));
    }
    out->end = self->here.at;
    self->inside = out;
    return SAYSO_OK;
}

int json5_parse(json5 **out, arena *memory, const char *file, text source) {
    json5 *root = *out = arena_new(memory, json5, 1);
    parser self = {memory, file, source, .here.line = 1, .inside = root};
    advance(&self);
    TRY(skip_blanks(&self));
    if (self.here.next == END)
        return syntax_error(&self, "the file holds no value. Write {} for no settings");
    root->line = self.here.line;
    TRY(read_value(root, &self, 0));
    TRY(skip_blanks(&self));
    return self.here.next == END
               ? SAYSO_OK
               : syntax_error(&self, "there is more after the value. Put everything in one { }");
}
