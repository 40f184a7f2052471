/* Files, text and archives. */
#include "approval/effects/tables/rows.h"

#define GREP                                                                                       \
    "-[abcEFGHhIiLlnoPqsUvwxzZT] -# -[ABCm]=number -e|--regexp=text -f|--file=read "               \
    "-r|--recursive:recursive -R|--dereference-recursive:recursive:follows --include=only "        \
    "--exclude=skip --exclude-dir=skip-folder --color|--colour=? --binary-files= --label= "        \
    "--*context|--max-count=number --count --extended-regexp --fixed-strings --perl-regexp "       \
    "--ignore-case --invert-match --line-number --line-buffered --word-regexp --line-regexp "      \
    "--only-matching --quiet --silent --no-messages --*-filename --files-with* --null --text"
#define RIPGREP                                                                                    \
    "-[abcFHIilNnoPpqSsUvwx0] -[ABCmMjd]=number -e|--regexp=text -f|--file=read "                  \
    "-r|--replace=text -g|--glob|--iglob=only -t|--type:hidden= -T|--type-not= "                   \
    "-u|--unrestricted:hidden:unignored -.|--hidden:hidden --no-ignore*:unignored "                \
    "-L|--follow:follows --color|--sort|--sortr|--engine= --*context|--max-*=number --count "      \
    "--count-matches --fixed-strings --*-case --case-sensitive --invert-match --*line-number "     \
    "--word-regexp --line-regexp --only-matching --quiet --*heading --*-filename --files-with* "   \
    "--json --stats --vimgrep --column --multiline* --pcre2 --pretty --trim --null --no-messages " \
    "--no-config --text"
#define SED                                                                                        \
    "-[nErsuz] --quiet --silent --regexp-extended --posix -i|--in-place:rewrites=?() "             \
    "-e|--expression=sed -f|--file=()"
#define JQ                                                                                         \
    "-[acCejMnrRsS] --raw-* --compact-output --slurp --sort-keys --null-input --exit-status "      \
    "--tab --stream --*color* --indent=number"

const table_row CORE_ROWS[] = {
    READER("echo|true|false|:", "+plain", "text..."),
    READER("pwd", "-[LP]"),
    READER("sleep|exit|wait|seq", "-w -s=text", "number..."),
    READER("expr|basename|dirname|tr|yes|factor", "+plain", "text..."),
    READER("which|type|whereis|whatis|apropos", "-[aptP]", "name..."),
    PROGRAM("man"),
    INLINE("-P|-H|--pager|--html"),
    UNKNOWN("~*/*|.*"),
    SAFE("", "-[kfw]", "name name"),
    READER(
        "ls|dir|vdir",
        "-[1aAbBcCdfFgGhHiklLmnNopqQrRsStuUvxXZ@e] -[Iw]= --color|--classify=? "
        "--sort|--time|--time-style|--ignore|--hide|--format|--block-size= --all --almost-all "
        "--human-readable --group-directories-first --recursive --reverse --directory --full-time",
        "text..."),
    READER("eza|exa|lsd",
           "-[1aAdDFghlrRT] -[LIs]= --level|--sort|--ignore-glob= --color|--icons=? --tree --long "
           "--all --git-ignore",
           "text..."),
    PROGRAM("tree"),
    UNKNOWN("-o", "-o=write"),
    SAFE("",
         "-[aACdDfFhiJlnpqrstuQ] -[LIP]= --dirsfirst --noreport --prune --du --gitignore "
         "--filelimit|--charset=",
         "text..."),
    READER("stat", "-[Lftx] -c|--format|--printf=text", "text..."),
    READER("file", "-[bhikLz] -f=read --brief --mime*", "text..."),
    READER("du",
           "-[abchHklLmsSx] -[dBt]= --max-depth|--exclude|--threshold= --apparent-size --summarize "
           "--human-readable --total --inodes --si",
           "text..."),
    READER("dust|tokei|scc", "-[dn]=number --exclude|--sort=", "text..."),
    READER("cloc",
           "--exclude-dir|--exclude-ext|--include-lang= --vcs=(git) --by-file --json --quiet",
           "text..."),
    READER("realpath|readlink", "-[efmnqsz] --relative-to= --canonicalize", "text..."),
    PROGRAM("wc"),
    UNKNOWN("--files0-from", "--files0-from=read"),
    SAFE("", "-[clLmw] --lines --words --bytes --chars", "text..."),
    READER("md5sum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|shasum|b2sum|cksum|md5",
           "-[bqt] -a=number --tag", "text..."),
    READER("lsattr|getfacl|namei|mountpoint", "-[adlpqR]", "text..."),
    READER("locate|plocate|mdfind", "-[ibce] -[ln]=number", "name..."),
    PROGRAM("fd|fdfind"),
    SAFE("",
         "-[0aFgHiILlpsu1] -[deEtS]= "
         "--extension|--type|--exclude|--m[ai][xn]-depth|--size|--changed-*|--color|--max-results= "
         "--hidden --no-ignore --glob --full-path --absolute-path",
         "text..."),
    INLINE("-x|-X|--exec|--exec-batch"),

    READER("cat|tac|rev|zcat|gzcat|bzcat|xzcat|zstdcat", "-[AbeEnstTuv] --number --show-all",
           "read..."),
    READER("head|tail", "-[fFqrvz] -# -[nc]|--lines|--bytes=number --follow=? --quiet", "read..."),
    READER("less|more", "-[FNRSXr]", "read..."),
    READER("bat|batcat",
           "-[nApP] -[lr]= --language|--line-range|--style|--color|--paging= --plain --number",
           "read..."),
    READER("nl", "-[bnwsv]=text", "read..."),
    READER("cut",
           "-[sz] -[bcdf]|--delimiter|--fields|--characters|--output-delimiter=text --complement",
           "read..."),
    READER("paste", "-s -d=text", "read..."),
    READER("join", "-i -[12aejotv]=text", "read read"),
    READER("comm|cmp", "-[123ls] --silent", "read read"),
    READER("column", "-[txn] -[sco]=text", "read..."),
    READER("fold|fmt|expand|unexpand", "-[su] -[wt]=number", "read..."),
    READER("od", "-[abcdosvx] -[AtNj]=", "read..."),
    READER("hexdump|hd", "-[bcCdovx] -[ns]=", "read..."),
    READER("xxd", "-ps -[bipru] -[lscg]=number", "read write"),
    READER("strings", "-a -# -n=number -t=", "read..."),
    READER("base64|base32", "-[dD] --decode -w|--wrap=number", "read"),
    READER("iconv", "-[cl] -[ft]= -o=write", "read..."),
    READER("uniq", "-[cdDiu] -[fsw]=number --count --repeated --unique", "read write"),
    READER("shuf", "-[ni]=number -o=write", "read"),
    READER("numfmt", "--to|--from|--field|--suffix|--format= --header=?", "number..."),
    READER("bc", "-[lq]"),
    PROGRAM("sort"),
    SAFE("",
         "-[bcCdfghMnrRsuVz] -[ktS]|--key|--field-separator=text -o|--output=write --reverse "
         "--unique --*-sort",
         "read..."),
    INLINE("--compress-program"),
    READER("diff|colordiff",
           "+recursive +follows -[abBcdiNpqrstuwyZ] -[UCW]=number -I|--label=text "
           "-x|--exclude=skip --color|--unified=? --brief --recursive --side-by-side "
           "--suppress-common-lines --ignore-all-space --strip-trailing-cr",
           "read read"),
    PROGRAM("grep|egrep|fgrep|zgrep|ggrep", GREP),
    SAFE("-e|--regexp|-f|--file", "", "read..."),
    SAFE("", "", "text read..."),
    PROGRAM("rg", "+recursive +visible " RIPGREP),
    INLINE("--pre|--hostname-bin"),
    SAFE("--files|--type-list", "--files --type-list", "text..."),
    SAFE("-e|--regexp|-f|--file", "", "read..."),
    SAFE("", "", "text read..."),
    READER("ag", "+recursive +visible +unignored -[cilLQsSvw] --hidden:hidden", "text read..."),
    READER("ack", "+recursive -[cilLQvw] -[ABC]=number", "text read..."),
    PROGRAM("sed|gsed", SED),
    UNKNOWN("-f|--file", "", "read..."),
    SAFE("-e|--expression", "", "read..."),
    SAFE("", "", "sed read..."),
    PROGRAM("awk|gawk|mawk|nawk", "+ordered -[Fv]=text -[fi]=()"),
    UNKNOWN("-f|-i"),
    SAFE("", "", "awk read..."),
    PROGRAM("jq|gojq", JQ),
    UNKNOWN("--arg|--argjson|--args|-f|--from-file"),
    SAFE("", "", "jq read..."),
    PROGRAM("yq", "-[CeMNPr] -[opI]|--output-format|--input-format= -i|--inplace:rewrites"),
    SAFE("e|eval|ea|eval-all", "", "jq read..."),
    SAFE("", "", "jq read..."),
    READER("xmllint", "--format --noout --xpath=text --output=write", "read..."),
    READER("csvlook|csvstat|csvcut|csvjson", "-[nt] -[cd]=text", "read"),
    READER("pdfinfo|mediainfo", "", "read"),
    PROGRAM("pdftotext", "-layout -[fl]=number"),
    SAFE("~[-]", "", "read (-)"), /* or else it writes beside its input */
    READER("ffprobe",
           "-hide_banner -show_format -show_streams "
           "-v|-of|-print_format|-show_entries|-select_streams= -i=read",
           "read"),
    READER("nm|size|readelf|objdump|otool|c++filt",
           "-[aACdDfghlLnprsStTuWx] --demangle --defined-only --syms --dyn-syms --wide", "read..."),

    READER("mkdir", "-[pv] --parents", "create..."),
    READER("touch", "-[acm] -[dt]=", "create..."),
    READER("tee", "-a|--append:appends", "write..."),
    READER("rm|unlink|rmdir", "-[dfiIv] -[rR]|--recursive:recursive --force --verbose",
           "delete..."),
    PROGRAM("shred|srm|wipe"),
    DESTROYS("", "-[ns]=", "write..."),
    PROGRAM("truncate"),
    ROW(ROW_MEDIUM, "cuts a file short", "", "-s|--size=text", "write..."),
    PROGRAM("cp", "-[finpv] -[rRa]|--recursive|--archive:recursive --force --verbose --preserve=? "
                  "-t|--target-directory=target"),
    SAFE("-t|--target-directory", "", "copy..."),
    SAFE("", "", "copy... target"),
    PROGRAM("mv", "-[finv] --force --verbose -t|--target-directory=target"),
    SAFE("-t|--target-directory", "", "move..."),
    SAFE("", "", "move... target"),
    PROGRAM("install"),
    UNKNOWN("", "-[mog]=", "copy... target"),
    PROGRAM("ln"),
    UNKNOWN("-f|--force", "", "read write"),
    UNKNOWN("", "", "read create"),
    PROGRAM("chmod", "-[vcf] -R|--recursive:recursive"),
    EXPOSES("*+*s*|[2467][0-7][0-7][0-7]|*[0-7][0-7][2367]|[ao]+*w*|*o+*w*|go+r*", "", "alter..."),
    SAFE("+x|[ua]+x|u+w|755|644|0755|0644|600|700", "", "alter..."),
    UNKNOWN("", "", "name alter..."),
    PROGRAM("chown|chgrp|chattr|setfacl|setcap|chflags"),
    ROW(ROW_MEDIUM, "changes who may use a file", "", "-R|--recursive:recursive", "name alter..."),
    PROGRAM("dd"),
    ROW(ROW_CATASTROPHIC, "overwrites a disk",
        "~of=/dev/[shv]d[a-z]*|of=/dev/xvd*|of=/dev/nvme*|of=/dev/mmcblk*|of=/dev/*disk*|"
        "of=/dev/mapper/*|of=/dev/md[0-9]*"),
    UNKNOWN("~of=/dev/null"),
    MEDIUM("~of=*|if=/dev/[!zur]*", "overwrites a file, or reads a raw device"),
    PROGRAM("split"),
    INLINE("--filter"),
    UNKNOWN("", "-[abClnt]=", "read create"),
    PROGRAM("patch|csplit|mktemp|dos2unix|rename|code|vi|vim|nvim|nano|emacs|open|xdg-open"),
    UNKNOWN(""),

    PROGRAM("tar|gtar|bsdtar", "-[ajJvzp] --gzip --verbose -C|--directory= --exclude="),
    INLINE(
        "--to-command|--checkpoint-action|--use-compress-program|-I|--rsh-command|--info-script"),
    DESTROYS("--remove-files|--delete"),
    ROW(ROW_MEDIUM, "unpacks files outside the workspace", "-x|--extract -C=/|-C=/[!t]*|-P"),
    ROW(ROW_MEDIUM, "unpacks files outside the workspace", "x* -C=/|-C=/[!t]*|-P"),
    UNKNOWN("~*:*"),
    SAFE("-t|--list", "-t|--list -f|--file=", "name..."),
    SAFE("tf|tvf|t[zjJ]f|t[zjJ]vf|tv[zjJ]f", "", "name..."),
    UNKNOWN("-c|--create", "+recursive -f|--file=write", "read..."),
    UNKNOWN("cf|cvf|c[zjJ]f|c[zjJ]vf|cv[zjJ]f", "+recursive", "write read..."),
    UNKNOWN(""),
    PROGRAM("zip"),
    UNKNOWN("", "-r:recursive", "create read..."),
    PROGRAM("unzip", "+ordered"),
    SAFE("-l|-t|-v", "-[ltvq]", "([!-]*)..."),
    MEDIUM("-o", "overwrites files without asking"),
    UNKNOWN("", "-d=create"),
    READER("zipinfo", "-[1lhm]", "text..."),
    PROGRAM("7z|7za|7zz"),
    SAFE("l|t", "", "read"),
    PROGRAM("gzip|gunzip|bzip2|bunzip2|xz|unxz|zstd|unzstd|pigz", "-[kqv1-9]"),
    SAFE("-l|--list|-t|--test", "-[lt] --list --test", "text..."),
    SAFE("-c|--stdout", "-c|--stdout -d|--decompress", "read..."),
    UNKNOWN("", "", "alter..."),
    END,
};
