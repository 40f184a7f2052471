#include "terminal.h"

#include <stdbool.h>
#include <string.h>
#include <sys/ioctl.h>
#include <wchar.h>

enum { USUAL_COLUMNS = 80 };

/* C0, C1, and what breaks a line or reorders the text around it. */
static bool is_control(wchar_t character) {
    static const wchar_t ranges[][2] = {
        {0, 0x1F},        {0x7F, 0x9F},     {0x61C, 0x61C},
        {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    return false;
}

typedef struct {
    char bytes[8];
    int columns;
} glyph;

static glyph take_glyph(const char **text) {
    wchar_t character;
    size_t length = mbrtowc(&character, *text, strnlen(*text, 4), &(mbstate_t){0});
    if (length > 4) {
        ++*text;
        return (glyph){"\uFFFD", 1};
    }
    glyph shown = {0};
    if (is_control(character)) {
        shown.columns =
            snprintf(shown.bytes, sizeof shown.bytes, "\\u%04x", (unsigned short)character);
    } else {
        memcpy(shown.bytes, *text, length);
        shown.columns = wcwidth(character) < 0 ? 1 : wcwidth(character);
    }
    *text += length;
    return shown;
}

void terminal_put(FILE *stream, const char *text) {
    while (*text) {
        glyph shown = take_glyph(&text);
        fputs(shown.bytes, stream);
    }
}

int terminal_width(const char *text) {
    int columns = 0;
    while (*text)
        columns += take_glyph(&text).columns;
    return columns;
}

int terminal_columns(FILE *stream) {
    struct winsize window = {0};
    ioctl(fileno(stream), TIOCGWINSZ, &window);
    return window.ws_col ? window.ws_col : USUAL_COLUMNS;
}

void terminal_put_bar(FILE *stream, double share, int columns) {
    for (int column = 0; column < columns; column++)
        fputs(column + 0.5 <= share * columns ? "█" : "░", stream);
}
