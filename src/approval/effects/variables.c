#include "approval/effects/variables.h"

#include <string.h>

#include "approval/effects/wildcards.h"

/* These change only how output looks, or which of the user's own accounts is asked. */
static const char INERT[] =
    "LANG|LANGUAGE|LC_*|TZ|TERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR|CLICOLOR_FORCE|CI|"
    "AWS_PROFILE|AWS_REGION|AWS_DEFAULT_REGION|NODE_ENV|RUST_BACKTRACE|RUST_LOG|PYTHONUNBUFFERED|"
    "PYTHONDONTWRITEBYTECODE|GIT_TERMINAL_PROMPT|GIT_OPTIONAL_LOCKS|HOMEBREW_NO_AUTO_UPDATE";

static const char PUBLIC[] =
    "[?$!#0]|HOME|PWD|OLDPWD|PATH|USER|LOGNAME|SHELL|HOSTNAME|UID|EUID|PPID|RANDOM|SECONDS|OSTYPE|"
    "PIPESTATUS|BASH_VERSION|ZSH_VERSION|SHLVL|EDITOR|VISUAL|PAGER|DISPLAY|TMPDIR|XDG_*|*_HOME|"
    "VIRTUAL_ENV|CONDA_PREFIX|CONDA_DEFAULT_ENV|PYTHONPATH|NODE_PATH|GOPATH|GOROOT|GOOS|GOARCH|"
    "LD_LIBRARY_PATH|PKG_CONFIG_PATH|CLASSPATH|MANPATH|CC|CXX|CFLAGS|CXXFLAGS|LDFLAGS|PORT|"
    "KUBECONFIG|RAILS_ENV|CUDA_VISIBLE_DEVICES";

static const char SECRET[] = "*secret*|*token*|*passw*|*_pass|*_pwd|*_key|*_key_*|*apikey*|*_pat|"
                             "*credential*|*_auth|*private*|*_dsn|database_ur[li]|*webhook*";

static const char RUNS_CODE[] =
    "LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV|PROMPT_COMMAND|PS4|ZDOTDIR|*PAGER|"
    "GIT_SSH*|GIT_EXTERNAL_DIFF|GIT_EXEC_PATH|GIT_CONFIG*|GIT_PROXY_COMMAND|*_ASKPASS|LESSOPEN|"
    "LESSCLOSE|PYTHONSTARTUP|PERL5OPT|RIPGREP_CONFIG_PATH|TAR_OPTIONS|SAYSO_*";

static const char WEAKENS_TLS[] =
    "NODE_TLS_REJECT_UNAUTHORIZED|GIT_SSL_NO_VERIFY|PYTHONHTTPSVERIFY";

static const char SCRATCH_CAPITALS[] = "[A-Z]|FILE|FILES|DIR|SRC|DEST|OUT|ROOT|NAME|BASE|COUNT|"
                                       "BRANCH|PATTERN|URL|REPO|LOG|VERSION";

/* zsh ties the first of these to PATH and its like, and programs read the last. */
static const char SPECIAL_LOWER_CASE[] = "path|cdpath|fpath|manpath|mailpath|module_path|fignore|"
                                         "psvar|watch|argv|status|prompt|histchars|"
                                         "options|commands|functions|aliases|*_aliases|[gs]aliases|"
                                         "nameddirs|auto_resume|*_proxy|*config_*";

bool variable_is_public(const char *name) {
    return is_one_of(name, PUBLIC) || is_one_of(name, INERT);
}

bool variable_is_secret(const char *name) {
    return is_one_of_any_case(name, SECRET);
}

bool variable_is_scratch(const char *name) {
    if (strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        return is_one_of(name, SCRATCH_CAPITALS);
    return !is_one_of(name, SPECIAL_LOWER_CASE);
}

void variable_set(review *r, const char *name, argument value) {
    bool no_pager = is_one_of(name, "*PAGER") && !value.computed &&
                    (!value.text[0] || strcmp(value.text, "cat") == 0);
    if (no_pager || (is_one_of(name, INERT) && !value.computed && !strpbrk(value.text, "[(")))
        return;
    doubt(r);
    if (is_one_of(name, RUNS_CODE) ||
        (strcmp(name, "NODE_OPTIONS") == 0 && is_one_of(value.text, "*--require*|*--import*|-r *")))
        hazard(r, RISK_HIGH, "Sets %s, which can make a program run other code.", shown(r, name));
    else if (is_one_of(name, WEAKENS_TLS))
        hazard(r, RISK_MEDIUM, "Sets %s, which can turn off certificate checks.", name);
}

bool variable_set_from(review *r, argument setting) {
    const char *equals = strchr(setting.text, '=');
    if (!equals)
        return false;
    const char *name = copy_of(r, (text){setting.text, (size_t)(equals - setting.text)});
    doubt_if(r, setting.many || strpbrk(name, "$`[("));
    setting.text = equals + 1;
    variable_set(r, name, setting);
    return true;
}
