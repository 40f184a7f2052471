#include "progress.h"

#include <unistd.h>

#include "report.h"
#include "terminal.h"

enum { FIGURES_COLUMNS = 28, WIDEST_BAR = 30 };

static void draw_bar(const char *title, double share) {
    int room = terminal_columns(stderr) - terminal_width(title) - FIGURES_COLUMNS;
    fputc('\r', stderr);
    terminal_put(stderr, title);
    fputs("  ", stderr);
    terminal_put_bar(stderr, share, room < WIDEST_BAR ? room : WIDEST_BAR);
}

static void draw_download(const char *file, double share, double megabytes) {
    draw_bar(file, share);
    fprintf(stderr, " %5.1f%% of %.1f MB", 100 * share, megabytes);
    fflush(stderr);
}

void progress_update(void *context, const char *file, uint64_t done, uint64_t total) {
    progress_bar *bar = context;
    double share = total ? (double)done / (double)total : 1, megabytes = (double)total / 1e6;
    int permille = (int)(1000 * share);
    if (bar->under_way && permille == bar->drawn_permille)
        return;
    if (isatty(STDERR_FILENO))
        draw_download(file, share, megabytes);
    else if (!bar->under_way)
        report_message("%s (%.1f MB)...", file, megabytes);
    *bar = (progress_bar){.under_way = true, .drawn_permille = permille};
    if (done == total)
        progress_end(bar);
}

void progress_count(const char *title, size_t done, size_t total) {
    if (!isatty(STDERR_FILENO))
        return;
    draw_bar(title, (double)done / (double)total);
    fprintf(stderr, " %zu of %zu cases", done, total);
    fflush(stderr);
}

void progress_erase(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    fflush(stderr);
}

void progress_end(progress_bar *bar) {
    if (bar->under_way && isatty(STDERR_FILENO))
        fputc('\n', stderr);
    bar->under_way = false;
}
