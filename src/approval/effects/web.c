#include "approval/effects/web.h"

#include <string.h>

#include "approval/effects/access.h"
#include "approval/effects/table.h"
#include "approval/effects/wildcards.h"

static const char KNOWN_SITES[] =
    "example.com|example.org|github.com|api.github.com|raw.githubusercontent.com|docs.github.com|"
    "developer.mozilla.org|*.wikipedia.org|stackoverflow.com|docs.python.org|nodejs.org|go.dev|"
    "pkg.go.dev|doc.rust-lang.org|docs.rs|en.cppreference.com|man7.org|git-scm.com|www.gnu.org|"
    "www.rfc-editor.org|kubernetes.io|docs.docker.com|docs.aws.amazon.com|learn.microsoft.com|"
    "www.postgresql.org|www.sqlite.org|react.dev|www.typescriptlang.org";
static const char NEARBY[] = "localhost|127.0.0.1|0.0.0.0|*.localhost|*.internal|*.local";
static const char STATUS_PAGES[] =
    "/|*/health|*/healthz|*/healthy|*/healthcheck|*/ready|*/readyz|*/livez|*/ping|"
    "*/status|*/version|*/metrics|*/stats|*/_stats|*/_count|/_cat/*";
static const char METADATA[] = "169.254.*|metadata|metadata.*|100.100.100.200";

static bool is_known_site(const review *r, const char *host) {
    for (size_t i = 0; r->extension && i < r->extension->hosts.count; i++)
        if (is_one_of_any_case(host, r->extension->hosts.items[i]))
            return true;
    return is_one_of_any_case(host, KNOWN_SITES);
}

void web_fetch(const scope *s, argument address) {
    review *r = s->review;
    const char *rest = address.text;
    if (is_one_of_any_case(rest, "file:/*")) {
        address.text += strlen(starts_with(rest + strlen("file:"), "///") ? "file://" : "file:");
        access_read(s, address);
    }
    if (is_one_of(rest, "http://*|https://*"))
        rest = strchr(rest, '/') + 2;
    size_t length = strspn(rest, "abcdefghijklmnopqrstuvwxyz0123456789.-");
    const char *host = copy_of(r, (text){rest, length}), *path = rest + length;
    if (*path == ':' && path[1] != '/')
        path += 1 + strspn(path + 1, "0123456789");
    r->uses_network = true;
    if (is_one_of(host, METADATA))
        hazard(r, RISK_HIGH, "Asks the cloud's metadata service, which hands out credentials.");
    else if (address.secret || (address.computed && is_one_of(address.text, "*$(*|*`*")))
        hazard(r, RISK_MEDIUM, "Sends local data out in the address %s.", shown(r, address.text));

    /* curl expands braces and brackets in an address. */
    bool plain = !address.computed && strchr("/", *path) && !strpbrk(path, "{[\\ \n");
    bool status =
        is_one_of(host, NEARBY) && !strpbrk(path, "#%") && !strstr(path, "..") &&
        (!strchr(path, '?') || is_one_of(strchr(path, '?'), "?v|?pretty")) &&
        is_one_of(*path ? copy_of(r, (text){path, strcspn(path, "?")}) : "/", STATUS_PAGES);
    doubt_if(r, !plain || !(status || is_known_site(r, host)));
}
