/* Clouds, hosting platforms and infrastructure as code. */
#include "approval/effects/tables/rows.h"

#define AWS_QUERY                                                                                  \
    "--endpoint-url=() --*-id|--*-ids|--*-name|--*-names|--*-arn|--*-arns|--*-identifier|--*-url|" \
    "--*-type|--*-time|--*-prefix|--*-code= --*-key|--*-version|--*-number|--*-filter|--*-state|"  \
    "--*-status|--*-group|--*-groups|--*-path|--*-zone|--*-date|--*-types|--*-identifiers= "       \
    "--resource|--resources|--arn|--domain|--repository|--table|--type|--state|--version|"         \
    "--attribute|--qualifier|--engine|--owner|--delimiter|--order-by|--sort-by|--sort-order|"      \
    "--group-by|--lookup-attributes|--task-definition= --include-all-instances --include-deleted " \
    "--include-shared --only-attached --descending --no-sign-request --id|--name|--names|"         \
    "--bucket|--key|--prefix|--path|--cluster|--service|--services|--tasks|--owners|--filter|"     \
    "--filters|--filter-pattern|--scope|--status|--max-items|--max-results|--page-size|--limit|"   \
    "--namespace|--dimensions|--period|--statistics|--metrics|--granularity|--time-period|"        \
    "--since|--format= --recursive --human-readable --summarize --follow"
#define GCLOUD_READS "list|describe|get-iam-policy"
#define GCLOUD_GROUPS                                                                              \
    "compute|container|sql|iam|run|dns|kms|pubsub|storage|artifacts|app|redis|spanner|bigtable|"   \
    "firestore|logging|monitoring|scheduler|tasks|dataproc|dataflow|billing|secrets|config|"       \
    "resource-manager|certificate-manager|composer|filestore|memcache|alloydb|deploy|workflows|"   \
    "eventarc|endpoints|domains|identity|scc|asset|org-policies"
#define AZURE_QUERY                                                                                \
    "-[gnl]|--resource-group|--name|--location|--ids|--id|--assignee|--scope|--role|--server|"     \
    "--repository|--resource|--vault|--account|--namespace|--tag|--top|--filter|--status|--state|" \
    "--slot|--org|--organization|--project|--offset|--*-name|--*-type|--*-id|--*-time= "           \
    "--include-inherited --all -d --show-details"

const table_row CLOUD_ROWS[] = {
    PROGRAM("aws", "--region|--profile|--output|--query|--color= --no-cli-pager --no-paginate "
                   "--endpoint-url=()"),
    REVEALS("--with-decryption|--include-value|--include-values"),
    SAFE("secretsmanager list-*|describe-secret|get-resource-policy", AWS_QUERY),
    SAFE("iam get-account-password-policy|list-access-keys|get-access-key-last-used", AWS_QUERY),
    REVEALS("* *secret*|*password*|*credential*|*token*|get-login*|assume-role*|*access-key*|"
            "*access-details|*key-pair|decrypt|presign|generate-data-key*|get-api-key*|"
            "describe-user-pool-client|get-*auth*|list-api-keys|get-usage-plan-key*|describe-"
            "identity-provider"),
    REVEALS("configure get ~*key*|*token*"),
    UNKNOWN("* get-function|get-function-configuration|list-functions|describe-task-definition|"
            "describe-instance-attribute|*launch-template-versions|"
            "describe-launch-configurations|*vpn-connection*|get-connection*|get-parameter*|"
            "get-item|get-records|get-query-results|get-console-*|get-*-url|get-*-code|get-id|"
            "get-app|list-apps|get-*-key|list-versions-by-function|describe-job-definitions|"
            "describe-configuration-settings|get-branch|list-branches"),
    SAFE("* describe-*|list-*", AWS_QUERY, "name..."),
    /* An operand here would be a file to write. */
    SAFE("* get-*|head-*|lookup-events|filter-log-events", AWS_QUERY),
    SAFE("s3|logs|configure ls|tail|list|list-profiles", AWS_QUERY, "name"),
    SAFE("s3 cp|sync|rm|mv --dryrun",
         "--dryrun --recursive --delete --exclude|--include=", "name name"),
    SAFE("ec2 * --dry-run", "--dry-run " AWS_QUERY),
    EXPOSES("~public-read*|0.0.0.0/0|*AdministratorAccess"),
    DESTROYS("s3 sync --delete"),
    CHANGES("*"),
    PROGRAM("gcloud", "--project|--region|--zone|--location|--format|--filter|--limit|--sort-by|"
                      "--instance|--cluster|--keyring|--service|--iam-account|--freshness|"
                      "--organization|--folder|--billing-account|--repository|--topic|--queue|"
                      "--database|--key|--router|--flatten|--page-size= --global --uri -q "
                      "--quiet"),
    REVEALS("~print-*-token|access|get-credentials|decrypt|config-helper|get-key-string|"
            "get-auth-string|sign-*|reset-windows-password"),
    REVEALS("~keys ~create"),
    UNKNOWN("run|functions|app|composer|auth ~describe"),
    UNKNOWN("run|functions --format"),
    SAFE("projects|organizations|auth|config|secrets|services|builds|functions|"
         "components " GCLOUD_READS "|get-value|get",
         "--enabled", "name"),
    SAFE("logging read", "", "name"),
    SAFE("info|version"),
    SAFE("storage ls|du", "-[lrs]", "name..."),
    SAFE(GCLOUD_GROUPS " *[a-z]s " GCLOUD_READS, "", "name"),
    SAFE(GCLOUD_GROUPS " *[a-z]s *[a-z]s " GCLOUD_READS, "", "name"),
    REMOTE("compute ssh|scp"),
    EXPOSES("~allUsers|*=allUsers|*roles/owner|*0.0.0.0/0"),
    CHANGES("*"),
    PROGRAM("gsutil", "-m"),
    SAFE("ls|du|stat|version", "-[abhlLrs]", "name..."),
    SAFE("rsync -n", "-[ndr]", "(gs://*)..."),
    SAFE("iam|acl|lifecycle|versioning|cors|retention get", "", "name"),
    CHANGES("*"),
    PROGRAM("bq", "--project_id|--format|--location="),
    SAFE("ls|show|version", "-j --schema -n|--max_results=", "name"),
    SAFE("query --dry_run", "--dry_run --nouse_legacy_sql --use_legacy_sql=?", "name"),
    UNKNOWN("query", "", "sql"),
    CHANGES("*"),
    PROGRAM("az", "-o|--output|--query|--subscription= --only-show-errors"),
    SAFE("keyvault secret|key|certificate list|list-versions", AZURE_QUERY),
    REVEALS(
        "~keys|*-keys|secret|*-secrets|*-url|credential*|*-credentials|*-token|*connection-string*|"
        "appsettings|*-sas|create-for-rbac|list-publishing-*|admin-key|query-key|api-key"),
    REVEALS("iot ~policy"),
    UNKNOWN("~@*|*=@*|config|kv|variable*|shared-key|app-insights"),
    SAFE("version"),
    SAFE("* list|show|list-*", AZURE_QUERY),
    SAFE("* * list|show|list-*", AZURE_QUERY),
    SAFE("* * * list|show|list-*", AZURE_QUERY),
    SAFE("network|storage|sql|monitor * * * list|show", AZURE_QUERY),
    CHANGES("*"),
    PROGRAM("doctl", "--format|--output|-o|--context|--region= --no-header"),
    REVEALS("~kubeconfig|connection|docker-config|token|user"),
    SAFE("databases|apps backups|list-deployments|list-regions", "", "name"),
    UNKNOWN("databases|apps list|get|spec|logs"),
    SAFE("compute|kubernetes|registry "
         "droplet|volume|domain|firewall|image|snapshot|size|region|ssh-key|load-balancer|cluster|"
         "repository|volume-snapshot|reserved-ip|certificate|cdn|tag|action list|ls|get",
         "", "name"),
    SAFE("compute domain records list", "", "name"),
    SAFE("account|balance|projects|vpcs get|list", "", "name"),
    CHANGES("*"),
    PROGRAM("hcloud|linode-cli|vultr-cli|civo|scw|oci|openstack|ibmcloud",
            "-o|--output|--format|--region|--compartment-id|--*-id= --json --long"),
    REVEALS(SECRET_WORDS "|*kubeconfig*|*creds*|*api-key*"),
    SAFE("server|servers|instance|instances|linodes|volume|volumes|image|images|network|firewall|"
         "firewalls|load-balancer|domains|dns|snapshot|flavor|project|stack|region|regions "
         "list|ls|describe|show|get|view",
         "", "name"),
    SAFE("instance|compute|os|network|iam server|instance|bucket|vcn|compartment list|get", "",
         "name"),
    CHANGES("*"),

    PROGRAM("terraform|tofu", "^-chdir=cd -no-color"),
    SAFE("version|providers", "-json"),
    SAFE("fmt -check", "-check -recursive", "text..."),
    SAFE("fmt -check", "+recursive -check -diff -recursive", "read..."),
    SAFE("state|workspace list", "", "name..."),
    SAFE("workspace show"),
    SAFE("output"),
    REVEALS("output|show -json|-raw"),
    REVEALS("state pull"),
    UNKNOWN("init|plan|validate|fmt|show|output|graph|get|test|providers"),
    UNKNOWN("state|workspace show|select|new"),
    CHANGES("*"),
    PROGRAM("pulumi", "-s|--stack= -j --json"),
    REVEALS("--show-secrets"),
    REVEALS("config|env get|open"),
    SAFE("stack|plugin ls|history|output", "", "name"),
    SAFE("whoami|version|about|stack|config"),
    UNKNOWN("preview|new|install"),
    CHANGES("*"),
    PROGRAM("cdk|cdktf|sam|serverless|sls|sst|amplify|copilot|eb|skaffold|tilt|terragrunt|packer|"
            "kamal|cap"),
    UNKNOWN("synth|plan|diff|ls|list|build|validate|init|local|package|print|info|status|logs|fmt|"
            "inspect|render|version"),
    CHANGES("*"),
    PROGRAM(
        "ansible|ansible-playbook|ansible-pull|salt|salt-call|puppet|chef-client|knife|pssh|pdsh"),
    UNKNOWN("--check|--syntax-check|--list-*|--noop|--why-run"),
    REMOTE(""),
    PROGRAM("salt-key"),
    SAFE("-L|-l", "-L -l="),
    CHANGES(""),

    PROGRAM("heroku", "-[ar]|--app|--remote= --json"),
    REVEALS("releases:info"),
    SAFE("apps|ps|releases|addons|domains|status|whoami|logs|maintenance|pipelines|pg:backups|"
         "pg:ps|pg:locks|pg:diagnose|access|certs|drains|buildpacks|features|regions|stack|"
         "teams|members|*:info",
         "-t --tail --all -n|--num="),
    REVEALS("config|config:get|auth:token|*:credentials*|authorizations*"),
    CHANGES("*"),
    PROGRAM("fly|flyctl", "-a|--app= -j --json"),
    SAFE("status|logs|releases|version", "-n --no-tail --all"),
    SAFE("apps|machine|machines|volumes|secrets|ips|certs|checks|regions|orgs|scale|postgres "
         "list|ls|status|show",
         "", "name"),
    REVEALS("~token|tokens"),
    CHANGES("*"),
    PROGRAM("vercel|vc", "--scope="),
    SAFE("ls|list|inspect|logs|whoami", "", "name"),
    SAFE("env|domains|dns|alias|project|certs|teams ls|list|inspect", "", "name"),
    REVEALS("env pull"),
    UNKNOWN("dev|build"),
    CHANGES(""),
    PROGRAM("netlify|ntl|railway|render|firebase|dokku|cf", "--json --project="),
    REVEALS("~env:*|env|variables|*secrets:access|*config:get|auth:export|login:ci|oauth-token"),
    SAFE("status|logs|whoami|apps|routes|services|sites:list|projects:list|apps:list|"
         "functions:list|functions:log|hosting:*:list|firestore:indexes"),
    UNKNOWN("dev|build|serve|init|emulators:*"),
    CHANGES("*"),
    PROGRAM("wrangler", "-e|--env|--name|--namespace-id|--binding="),
    SAFE("whoami"),
    SAFE("deployments|versions|secret|d1|queues|kv:namespace|kv:key list|info|status", "", "name"),
    SAFE("kv|r2|pages namespace|key|bucket|project|deployment list|info", "", "name"),
    UNKNOWN("dev|types|init|tail"),
    CHANGES("*"),
    PROGRAM("supabase|neonctl|pscale|turso|atlas",
            "--project-ref|--project-id|--projectId|--org= -o|--output|--format="),
    REVEALS("~api-keys|connection-string|password|tokens|token"),
    SAFE("projects|branches|branch|database|databases|db|functions|migration|secrets|clusters|"
         "backup list|show|describe",
         "", "name..."),
    UNKNOWN("start|status|init|gen"),
    CHANGES("*"),
    PROGRAM("nsupdate"),
    CHANGES(""),
    PROGRAM("flarectl|cli53|dnscontrol|pdnsutil|rndc", "--zone|--name|--type="),
    SAFE("dns|zone list|info"),
    SAFE("list|status|zonestatus|list-zone|list-all-zones|show-zone|check-zone|export", "", "name"),
    UNKNOWN("preview|check"),
    CHANGES(""),
    END,
};
