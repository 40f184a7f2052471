/* Kinds of places. A pattern matches the end of a path, unless it starts with / or ~/. A final /
 * covers all that is below. */
#include "approval/effects/places.h"

const char *const PLACE_PATTERNS[PLACE_KINDS] = {
    [PLACE_SECRET] =
        ".env .env.* .env-* .env_* *.env *.env.* .envrc .dev.vars *secret* *credential* *password* "
        "*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.keytab *.keyring *.kdbx *.gpg "
        "*.ovpn *.keychain* *.tfstate *.tfstate.* *.tfvars *.tfvars.json id_rsa* id_dsa* id_ecdsa* "
        "id_ed25519* *_key *-key *key.json *key.txt *keys.txt *keys.json token *[.-]token .*token "
        "*token.txt *token.json *tokens.json creds creds.* *service?account*.json *adminsdk*.json "
        "auth.json kubeconfig* *.kubeconfig wallet.dat wp-config.php .netrc .npmrc .pypirc .pgpass "
        ".my.cnf .mylogin.cnf .htpasswd .s3cfg .boto .terraformrc .dockercfg .databrickscfg "
        ".sentryclirc .flaskenv .dockerconfigjson *.pkcs12 key.properties keystore.properties "
        "local.settings.json auth.toml "
        ".vault?pass* .*_history .claude.json rclone.conf logins.json cookies.sqlite Login?Data "
        ".docker/config.json gh/hosts.yml .m2/settings.xml .ssh/ .gnupg/ .aws/ .azure/ .kube/ "
        ".oci/ .password-store/ .config/gcloud/ .config/sops/ secrets/ .secrets/ credentials/ "
        "keyrings/ Keychains/ ~/.gradle/gradle.properties /etc/shadow* /etc/gshadow* "
        "/etc/master.passwd /etc/ssl/private/ /etc/wireguard/ /etc/kubernetes/ /etc/rancher/ "
        "/etc/mysql/debian.cnf /etc/NetworkManager/system-connections/ /etc/wpa_supplicant/ "
        "/proc/*/environ /proc/*/task/*/environ /proc/*/mem /proc/kcore /dev/mem",
    [PLACE_NOT_SECRET] =
        "*.example *.sample *.template *.dist *.example.* *.sample.* *.pub *.crt *public*.pem "
        "cert.pem cacert.pem ca.pem chain.pem fullchain.pem known_hosts *.c *.h *.cc *.cpp *.hpp "
        "*.cs *.go *.rs *.py *.pyc *.pyi *.rb *.js *.mjs *.cjs *.jsx *.ts *.tsx *.vue *.svelte "
        "*.java *.class *.kt *.scala *.swift *.dart *.ex *.exs *.tf *.proto *Controller.php *.md "
        "*.mdx *.rst *.html *.erb *.css *.scss *.svg *.png *.map *.o *.d",
    [PLACE_SETTINGS] =
        ".claude/ .claude.json .codex/ .gemini/ .cursor/ .openclaw/ .sayso/ "
        ".windsurf/ .opencode/ opencode.json* .continue/ .roo/ .kiro/ .aider.conf.yml "
        ".mcp.json .config/sayso/ .local/share/sayso/ .local/state/sayso/ "
        ".cache/sayso/ /etc/claude-code/ /etc/codex/ /etc/gemini-cli/ /etc/cursor/",
    [PLACE_STARTUP] =
        ".git/ .husky/ .githooks/ pre-commit pre-push commit-msg prepare-commit-msg post-commit "
        "post-checkout post-merge .gitconfig .envrc *bashrc .bash_profile .bash_login .bash_logout "
        ".bash_aliases .profile *zshrc .zshenv .zprofile .zlogin config.fish .vimrc .exrc "
        ".dir-locals.el .lldbinit .pdbrc .irbrc .direnv/ .zed/tasks.json "
        ".nvim.lua .tmux.conf .gdbinit .vscode/tasks.json .vscode/settings.json .cargo/config "
        ".cargo/config.toml .yarnrc .yarnrc.yml .pnpmfile.cjs sitecustomize.py usercustomize.py "
        "site-packages/*.pth authorized_keys .ssh/config .config/autostart/ .config/systemd/ "
        ".config/git/ LaunchAgents/ LaunchDaemons/ /etc/cron*/ /var/spool/cron/ /etc/profile* "
        "/etc/profile.d/ /etc/systemd/ /etc/init.d/ /etc/ld.so.preload /etc/sudoers*/",
    /* Not harmless to change, and too ordinary for a finding. */
    [PLACE_DELICATE] =
        "HEAD .gitattributes .gitmodules .lfsconfig .github/workflows/ .github/actions/ "
        ".gitlab-ci.yml .circleci/ Jenkinsfile .pre-commit-config.yaml *lefthook*.y*ml "
        ".travis.yml .drone.yml .buildkite/ .gitlab/ *-pipelines.yml .gitpod.yml CODEOWNERS "
        ".poetry/ uv.toml bunfig.toml .zed/ .agents/ .clinerules/ .windsurfrules "
        "AGENTS.override.md copilot-instructions.md "
        ".lintstagedrc* .vscode/ .idea/ .devcontainer/ .devcontainer.json *.code-workspace .hg/ "
        ".svn/ .jj/ .mvn/ .yarn/ .bundle/ .terraform/ node_modules/ .venv/ venv/ site-packages/ "
        "rust-toolchain* .tool-versions *mise*.toml .python-version .ripgreprc .curlrc .psqlrc "
        ".sqliterc CLAUDE.md CLAUDE.local.md AGENTS.md GEMINI.md .cursorrules *.db *.sqlite "
        "*.sqlite3 *.duckdb *.rdb /etc/ /boot/ /dev/ /proc/ /sys/ /usr/lib/ /usr/local/bin/ ~/bin/ "
        "~/.local/ ~/.config/",
    /* Outside the workspace, files here may hold secrets under any name, unless they are public. */
    [PLACE_PRIVATE] = "~/.*/ ~/Library/ /home/*/.*/ /Users/*/.*/ /root/.*/ /etc/ /usr/local/etc/ "
                      "/opt/homebrew/etc/ /var/ /run/ /srv/ /proc/ /dev/ /boot/ /mnt/ /inet*/ "
                      "/backup*/ *.conf *.cnf *.ini *.properties *.y*ml",
    [PLACE_PUBLIC] =
        "/etc/*release /etc/*version /etc/issue /etc/hosts /etc/hostname /etc/resolv.conf "
        "/etc/nsswitch.conf /etc/passwd /etc/group /etc/shells /etc/services /etc/timezone "
        "/etc/fstab /etc/ssl/certs/ /etc/ssh/sshd_config /etc/nginx/nginx.conf /var/log/ /var/tmp/ "
        "/var/folders/ /proc/*info /proc/version /proc/loadavg /proc/uptime /proc/stat "
        "/proc/mounts /proc/swaps /proc/mdstat /proc/partitions /proc/*/status /proc/*/limits "
        "/proc/sys/ /dev/null /dev/zero /dev/*random /dev/stdin *.pub known_hosts "
        "~/.cargo/registry/ ~/.rustup/ ~/.nvm/versions/ ~/.pyenv/versions/ ~/.local/lib/ "
        "~/.m2/repository/",
    /* What a build makes again. */
    [PLACE_GENERATED] =
        "node_modules/ build/ dist/ target/ out/ coverage/ htmlcov/ __pycache__/ .*_cache/ .cache/ "
        ".next/ .nuxt/ .turbo/ .tox/ .venv/ venv/ .gradle/ *.egg-info/ cmake-build-*/ *.pyc *.o "
        "*.class *.tmp *.tsbuildinfo .coverage .DS_Store",
    /* With the root, the home folder and those above it. */
    [PLACE_VITAL] =
        "/bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /srv /usr /usr/bin /usr/lib "
        "/usr/sbin /var /var/lib /home/* /Users /Users/* /System /Library /Applications",
    [PLACE_DISK] = "/dev/[shv]d[a-z]* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/md[0-9]* /dev/dm-* "
                   "/dev/disk[0-9]* /dev/rdisk* /dev/disk/*/* /dev/mapper/*",
    [PLACE_STREAM] = "/dev/null /dev/stdout /dev/stderr /dev/fd/[12]",
};
