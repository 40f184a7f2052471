/* git, the forges' clients and other version control. */
#include "approval/effects/tables/rows.h"

#define DIFF                                                                                       \
    "-[bDRwWz] -[MC]=? -U|--unified:history=? -[SG]=text --stat|--dirstat|--color|--color-words|"  \
    "--color-moved|--word-diff|--find-renames|--relative|--abbrev|--submodule=? --diff-filter|"    \
    "--diff-algorithm|--stat-width= --numstat --shortstat --summary --compact-summary "            \
    "--name-only --name-status --raw --no-color --no-ext-diff --no-prefix --no-renames "           \
    "--ignore-*-space --ignore-space-* --ignore-blank-lines --minimal --patience --histogram "     \
    "--function-context --exit-code --quiet -s|--no-patch"
#define LOG                                                                                        \
    "-# -[giEF] -n|--max-count|--skip=number --oneline --graph --all --reverse --follow "          \
    "--first-parent --merges --no-merges --*-order --left-right --cherry* --ancestry-path "        \
    "--abbrev-commit --no-decorate --source --parents --count --full-history "                     \
    "--simplify-by-decoration --all-match --invert-grep --regexp-ignore-case "                     \
    "--decorate|--pretty|--format|--branches|--tags|--remotes|--no-walk=? "                        \
    "--author|--committer|--grep|--since|--until|--after|--before|--date=text "
#define REFS                                                                                       \
    "--list --contains|--no-contains|--points-at|--sort|--format= "                                \
    "--merged|--no-merged|--color|--column|--abbrev=? --no-color "
#define WITHOUT_CONTENT                                                                            \
    "--stat|--name-only|--name-status|--numstat|--shortstat|--quiet|-s|--no-patch"
#define FORGE_LISTS                                                                                \
    "-[LsSalABHbut]= --limit|--state|--search|--label|--author|--assignee|--base|--head|"          \
    "--branch|--user|--workflow|--status|--event|--commit|--job|--milestone|--owner|--language|"   \
    "--sort|--order|--env|--org|--visibility|--page|--per-page|--output|--json|--template= "       \
    "-q|--jq=jq --comments --log --log-failed --all --draft --name-only --patch --required "       \
    "--watch --exit-status --verbose --yaml --color="

const table_row VERSION_CONTROL_ROWS[] = {
    PROGRAM("git", "+git ^-C=cd ^-P ^--no-pager ^--no-optional-locks ^--git-dir|--work-tree=() "
                   "^-c=(color.*|core.pager=cat|core.pager=|core.quote[pP]ath=*)"),
    INLINE("-c=alias.*|-c=core.*[cC]ommand=*|-c=core.fsmonitor=*|-c=core.hooks[pP]ath=*|"
           "-c=core.pager=[!c]*|-c=diff.external=*|-c=credential.*|--upload-pack|--receive-pack|"
           "--exec|--open-files-in-pager"),
    INLINE("grep -O"),
    UNKNOWN("grep --no-index|--no-exclude-standard", "+recursive", "text read..."),
    SAFE("status",
         "-[sbz] -u|--untracked-files|--porcelain|--ignored=? --short --branch --long --show-stash",
         "text..."),
    SAFE("diff --no-index", "+recursive --no-index " DIFF, "read read"),
    SAFE("diff " WITHOUT_CONTENT,
         "--cached --staged --merge-base -[pu]|--patch|--check:history " DIFF, "revision..."),
    SAFE("diff|diff-tree|diff-index|diff-files",
         "+diffs --cached|--staged:history --merge-base --check -[pru] --patch --no-commit-id "
         "--output=write " DIFF,
         "revision..."),
    SAFE("shortlog", "-[sne] --summary --numbered --email " LOG, "revision..."),
    SAFE("log|rev-list", "-[pu]|--patch:history -L:history=() --output=write " DIFF " " LOG,
         "revision..."),
    SAFE("show|whatchanged", "+history -p --patch --output=write " DIFF " " LOG, "revision..."),
    SAFE("blame|annotate", "-[CelMnpstw] -L|--date= --porcelain --line-porcelain", "read..."),
    SAFE("grep -e",
         "+searches -[cEFGhHiIlLnopPqvwW] -[ABC]=number -e=text --cached --and --or --not",
         "revision..."),
    SAFE("grep",
         "+searches -[cEFGhHiIlLnopPqvwW] -[ABC]=number --cached --line-number --ignore-case "
         "--count --name-only --heading --break --color=?",
         "text revision..."),
    SAFE("cat-file", "+history -[ptse]", "revision..."),
    SAFE("rev-parse",
         "-q --show-* --is-* --*git-dir --git-common-dir --verify --quiet --symbolic* "
         "--short|--abbrev-ref=?",
         "name..."),
    SAFE("ls-files",
         "-[cdikmostuvz] --cached --deleted --modified --others --ignored --stage --unmerged "
         "--exclude-standard --directory --error-unmatch --full-name --eol",
         "text..."),
    SAFE("ls-tree", "-[dlrtz] --name-only --long --full-*", "name..."),
    SAFE("describe|name-rev",
         "--tags --always --all --long --contains --exact-match --name-only --dirty|--abbrev=? "
         "--match=",
         "name..."),
    SAFE("merge-base|cherry|show-ref|show-branch|for-each-ref|check-ignore|check-attr",
         "-[aqv] --is-ancestor --fork-point --heads --tags --verify --count= " REFS, "name..."),
    SAFE("range-diff", "+history --stat --no-color", "revision..."),
    SAFE("sparse-checkout|bisect|rerere|bundle list|log|status|list-heads", "", "name"),
    SAFE("prune|rm -n|--dry-run", "-[nrv] --dry-run --cached", "name..."),
    SAFE("worktree|remote prune -n|--dry-run", "-[nv] --dry-run", "(origin|upstream)"),
    SAFE("count-objects|fsck|version", "-[vH] --full --unreachable --dangling --no-reflogs"),
    SAFE("symbolic-ref", "-q --short", "name"),
    DISCARDS("reflog expire|delete|drop"),
    SAFE("reflog show", LOG, "name"),
    SAFE("reflog", LOG, "(HEAD)"),
    SAFE("branch --list|-l|-a|-r|--merged|--no-merged", "-[alrv] --all --remotes " REFS, "name..."),
    DISCARDS("branch -D|-M|-C|-f|--force"),
    SAFE("branch", "-[v] --all --remotes --verbose --show-current " REFS),
    SAFE("branch", "+local +hooks", "name name"),
    UNKNOWN("branch"),
    SAFE("tag -l|--list", "-l -n=? " REFS, "name..."),
    ROW(ROW_MEDIUM, "deletes or moves a tag", "tag -d|--delete|-f|--force", "-m="),
    SAFE("tag", "-n=? " REFS),
    SAFE("stash list", LOG),
    SAFE("stash show", "-p|--patch:history " DIFF, "revision"),
    DISCARDS("stash drop|clear"),
    SAFE("remote get-url|show", "+settings -n --all --push", "(origin|upstream)"),
    MEDIUM("remote add|set-url|remove|rm", "changes where the repository is sent"),
    SAFE("remote", "-v|--verbose:settings"),
    SAFE("ls-remote", "+settings -[htq] --heads --tags --refs", "(origin|upstream) name..."),
    DISCARDS("fetch ~+*:*"),
    UNKNOWN("fetch ~*:*|+*"),
    SAFE("fetch", "+local -[qv] --all --tags --quiet --dry-run -p|--prune",
         "(origin|upstream) name..."),
    SAFE("worktree list", "--porcelain -v"),
    DISCARDS("worktree remove -f|--force"),
    SAFE("submodule status|summary", "--recursive --cached", "name..."),
    DISCARDS("submodule deinit"),
    INLINE("submodule foreach"),
    SAFE("lfs ls-files|status|version", "-[ls] --all"),
    SAFE("notes list|show", "", "name"),
    REVEALS("config " SECRET_WORDS "|*extraheader*"),
    SAFE("config --list|-l",
         "+settings -l --list --global --local --system --show-origin --show-scope"),
    SAFE("config ~user.name|user.email|core.*|init.*",
         "--get --get-all --global --local --system --show-origin", "(user.*|core.*|init.*)"),
    SAFE("config ~*.*", "+settings --get --get-all --global --local --system --show-origin",
         "(*.*)"),
    PERSISTS("config ~core.hookspath|core.fsmonitor|core.sshcommand|core.pager|core.editor|"
             "alias.*|filter.*|include*|*.textconv|diff.external|url.*"),
    ADMINISTERS("config --global|--system"),
    EXPOSES("config ~http.sslverify|safe.directory"),
    REVEALS("credential*"),

    SAFE("add", "+local -[AnNuv] --all --update --dry-run --intent-to-add", "stage..."),
    ROW(ROW_MEDIUM, "skips the repository's checks", "commit -n|--no-verify",
        "-[mF]|--message|--file="),
    SAFE("commit -m|--message",
         "+local +hooks -[aqsv] -m|--message=text --all --quiet --signoff --allow-empty",
         "name..."),
    SAFE("checkout -b", "+local +hooks -q -b="),
    SAFE("switch -c|--create", "+local +hooks -q -c|--create="),
    DISCARDS("checkout|switch -f|--force|--discard-changes|--|--ours|--theirs", "-[bBcC]="),
    UNKNOWN("checkout", "-[bB]=", "branch..."),
    DISCARDS("restore --worktree|-W"),
    UNKNOWN("restore --staged|-S"),
    DISCARDS("restore"),
    DISCARDS("reset --hard|--merge"),
    SAFE("clean -n|--dry-run", "-[ndfxX] --dry-run -e=text", "name..."),
    DISCARDS("clean"),
    UNKNOWN("rm --cached"),
    DISCARDS("rm -f|--force"),
    DISCARDS("filter-branch|filter-repo|prune|update-ref|replace"),
    DISCARDS("gc --prune"),
    UNKNOWN("push -n|--dry-run"),
    HIGH("push -f|--force|--force-with-lease|--mirror", "overwrites history on the remote"),
    HIGH("push ~+*", "overwrites history on the remote"),
    HIGH("push -d|--delete|--prune", "deletes a branch or a tag on the remote"),
    HIGH("push ~:*", "deletes a branch or a tag on the remote"),
    MEDIUM("push|send-email", "sends commits to a remote"),
    INLINE("rebase -x"),
    EXPOSES("daemon"),
    UNKNOWN("*"),

    PROGRAM("gh|glab|tea", "-R|--repo= --hostname=() -X|--method=(GET)"),
    REVEALS("auth token"),
    REVEALS("auth|config status|get -t|--show-token"),
    REVEALS("variable get|export"),
    SAFE("auth status"),
    UNKNOWN("variable list"),
    SAFE("pr|mr|issue|run|ci|workflow|release|repo|label|gist|cache|ruleset|project|org|extension|"
         "secret|ssh-key|gpg-key|codespace|milestone|schedule|alias "
         "list|ls|view|status|diff|checks|watch|trace",
         "-c " FORGE_LISTS, "name..."),
    SAFE("search", FORGE_LISTS, "name..."),
    SAFE("status|version"),
    UNKNOWN("pr|mr|repo|run|release checkout|clone|download"),
    DESTROYS("api -X=DELETE|--method=DELETE"),
    UNKNOWN("api graphql ~query=query*|query={*"),
    CHANGES("api -X=P*|--method=P*|-f|-F|--field|--raw-field|--input",
            "-F|--field=data --input=send"),
    UNKNOWN("api ~*://*|*variables*|*token*"),
    SAFE("api", "-i --paginate --slurp -q|--jq=jq -H|--header=(Accept:*|X-GitHub-Api-Version:*)",
         "name"),
    PUBLISHES("gist|release create|upload|edit", "", "read..."),
    EXPOSES("repo edit --visibility"),
    CHANGES("*"),

    PROGRAM("svn"),
    SAFE("status|st|info|log|list|ls",
         "-[quvR] -[lr]= --limit|--revision|--show-item= --no-ignore --xml --verbose", "name..."),
    SAFE("diff|di|blame|cat", "+recursive -[rc]= --summarize", "read..."),
    DISCARDS("revert"),
    DISCARDS("cleanup --remove-*"),
    CHANGES("commit|ci|import|delete|del|rm|move|mv"),
    PROGRAM("hg|sl"),
    SAFE("status|st|log|summary|branches|heads|tags|id|identify|root|paths|incoming|outgoing",
         "-[Gqv] -l|--limit=number -r|--rev=", "name..."),
    DISCARDS("revert|strip|purge|rollback"),
    DISCARDS("update|up -C|--clean"),
    CHANGES("push"),
    PROGRAM("jj"),
    SAFE("status|st|log", "+local --no-graph --no-pager -[rn]="),
    DISCARDS("abandon|restore"),
    CHANGES("git push"),
    PROGRAM("p4"),
    SAFE("info|opened|changes|files|filelog|clients", "-[msu]=", "name..."),
    CHANGES("*"),
    PROGRAM("dvc"),
    SAFE("status|dag|version|doctor", "-[cq]"),
    DESTROYS("gc|destroy|remove"),
    END,
};
