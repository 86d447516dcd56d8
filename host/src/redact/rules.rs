//! What a credential looks like: the one table of rules.
//!
//! A rule is tried wherever one of its cues stands. Its patterns are `regex_lite`'s, in which `\w`
//! and `\d` are ASCII. So that time stays linear, no pattern may read far and then fail.

use super::pattern::Pattern;
use super::value::Evidence::{self, Any, Mixed, NoId, Random};

#[derive(Debug)]
pub struct Rule {
    pub cues: &'static [&'static str],
    /// What must stand just ahead of the cue.
    pub after: Option<Pattern>,
    /// What must not stand just ahead of the cue.
    pub not_after: Option<Pattern>,
    pub shape: Shape,
}

/// Where the secret is, relative to its cue. Only a token's cue is case-sensitive.
#[derive(Debug)]
pub enum Shape {
    /// The cue is the prefix that a token's issuer gives it, and the pattern is the rest.
    Token(Pattern),
    /// The cue ends a name, to which the secret is assigned in one of the [`ASSIGNMENTS`].
    Named(Evidence),
    /// The secret is the pattern's group, in the rest of the cue's word.
    InWord(Pattern, Evidence),
    /// The secret is the pattern's group, in the rest of the cue's line.
    InLine(Pattern, Evidence),
    /// The secret is the pattern's group, in what stands ahead of the cue.
    Ahead(Pattern),
    /// The cue and the pattern are the first line of a private key.
    KeyBegin(Pattern),
    /// The cue and the pattern are the last line of a private key, which counts where the text has
    /// lost the first.
    KeyEnd(Pattern),
}

const fn rule(cues: &'static [&'static str], shape: Shape) -> Rule {
    Rule { cues, after: None, not_after: None, shape }
}

const fn token(prefixes: &'static [&'static str], rest: &'static str) -> Rule {
    rule(prefixes, Shape::Token(Pattern::new(rest)))
}

const fn named(names: &'static [&'static str], evidence: Evidence) -> Rule {
    rule(names, Shape::Named(evidence))
}

const fn in_word(cues: &'static [&'static str], rest: &'static str, evidence: Evidence) -> Rule {
    rule(cues, Shape::InWord(Pattern::new(rest), evidence))
}

const fn in_line(cues: &'static [&'static str], rest: &'static str, evidence: Evidence) -> Rule {
    rule(cues, Shape::InLine(Pattern::new(rest), evidence))
}

impl Rule {
    const fn after(mut self, pattern: &'static str) -> Self {
        // A `const fn` cannot drop the `None` that this replaces.
        std::mem::forget(self.after.replace(Pattern::new(pattern)));
        self
    }

    const fn not_after(mut self, pattern: &'static str) -> Self {
        std::mem::forget(self.not_after.replace(Pattern::new(pattern)));
        self
    }
}

const KEY_LINE: &str = r"^ [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}";

#[rustfmt::skip]
pub static RULES: [Rule; 100] = [
    // Private keys in PEM, OpenSSH, PGP and SSH2 form
    rule(&["-BEGIN", "- BEGIN"], Shape::KeyBegin(Pattern::new(KEY_LINE))),
    rule(&["-END", "- END"], Shape::KeyEnd(Pattern::new(KEY_LINE))),

    // Names. What a person chose can be any text; what a service issued mixes letters and digits.
    named(&["password", "passwords", "passwd", "passphrase", "passcode", "secret"], Any),
    named(&["pass", "pwd", "pw"], Any).after(r"(?i)(?:\w[_.-]|--|;|db|user|admin|smtp|mail|root|store|key)$").not_after(r"(?i)(?:first|second|third|last|next|single|render|all|should|must)[_-]$"),
    named(&["pass", "pwd"], Mixed).not_after(r"[A-Za-z]$|--- $"),
    named(&["key"], Any).after(r"(?i)(?:secret|encryption|signing|master)[_.-]?$"),
    named(&["key"], Mixed).after(r"(?:(?i:api|access|private|account|auth|client|app|service|license|subscription|consumer|shared|admin)[ _.-]?|[A-Z]_)$").not_after(NO_SECRET_KEYS),
    named(&["keys", "secrets", "tokens"], Random).not_after(NO_SECRET_KEYS),
    named(&["key"], Random).after(r"\w[_.-]?$|[?&]$").not_after(NO_SECRET_KEYS),
    named(&["key"], NoId).not_after(r"\w[ _.-]?$"),
    named(&["token", "authorization", "credential", "credentials", "creds", "psk"], Mixed).not_after(r"(?i)(?:page|next|continuation|sync|cancel|cancellation)[_-]?$"),
    named(&["auth"], Mixed).not_after(r"[b-np-z]$"),
    named(&["pat", "salt"], Random).after(r"\w[_-]$"),
    named(&["sig", "signature"], Random).after(r"[?&](?:X-\w+-)?$"),
    named(&["sessid", "sessionid", "_session", ".sid"], NoId),
    // A pair in Kubernetes, ECS or .NET: `name: DB_PASSWORD`, and then `value: …`
    named(&["value"], Any).after(r#"(?i)(?:name|key)["']?[ \t]*[:=][ \t]*["']?[\w.:-]*(?:passw(?:or)?d|[_-]pass|[_-]pwd|secret|token|(?:api|access|secret|private|[a-z]_)key|[_-]key_base)["']?,?[\s\d→:|+-]{0,60}["']?(?:parameter)?$"#),
    // A variable of Terraform's
    named(&["default"], Any).after(r#"(?i)variable "\w*(?:password|secret|token|api_?key)" \{[^}]*$"#),

    // URLs, headers, command lines and statements
    in_word(&["://"], r#"^[^/:\["<>]{0,128}:((?:[^\d/"<>]|\d+[^\d/"<>])[^"<>,]{0,254}[^/"<>]|[^/"<>]+)@[\w\[$({<]"#, Any),
    in_word(&["://"], r#"^([\w.~%+=-]+)(?::(?:x-oauth-basic)?)?@"#, Random),
    in_word(&["://"], r#"^[^/:\["<>]{0,128}:(\d{1,5}/[^/"<>@]{16,254})@"#, Random),
    rule(&["@tcp(", "@unix("], Shape::Ahead(Pattern::new(r#"(?:^|[\s"'`=(])\w+:([^\s"'`]+)$"#))),
    in_line(&["auth"], r#"^ ?=? ?\(["'][^"']{0,64}["'], ?["']([^"']+)"#, Any),
    in_line(&["bearer"], r#"^[ \t]{1,4}["']?([\w.~+/=|%:-]+)"#, Mixed),
    in_line(&["authorization"], r#"(?i)^["'\]]{0,2}[ \t]{0,8}(?::|=>?|,)[ \t]{0,8}["'`]?(?:basic|bearer|token|bot|key|api-?key|digest|negotiate|ntlm|ssws)[ \t]([\w.~+/=|%:-]{8,})"#, Any),
    in_line(&["cookie"], r#"^(?:["'\]]{0,2}[ \t]{0,8}[:=][ \t]{0,8}["']?| ["'])([\w.%-]{1,64}=[^\r"']{8,})"#, Any),
    in_line(&["-u", "--user", "--proxy-user", "--auth"], r#"^[ =]?(?:"[\w.@+/${}-]{0,64}:([^"]+)|'[\w.@+/-]{0,64}:([^']+)|[\w.@+/${}-]{1,64}:(\S*[^\s"'`]))"#, Any).after(r"\b(?:curl|wget|https?|xh)\b(?:[^\n|;]|\\\r?\n)*\s$|\n[ \t]+$"),
    in_line(&["-p"], r#"^(?:"([^"]+)|'([^']+)|([^\s"'`]+))"#, Any).after(r"\b(?:mysql|mariadb)[\w-]*(?: [^\n|;&]*)? $"),
    in_line(&["-p"], r#"^ ?(?:"([^"]+)|'([^']+)|([^\s"'`-][^\s"'`]*))"#, Any).after(r"\b(?:sshpass|(?:login|mongo\w*|sqlcmd)(?: [^\n|;&]*)?) $"),
    in_line(&["-a"], r#"^ (?:"([^"]+)|'([^']+)|([^\s"'`]+))"#, Any).after(r"\bredis-cli(?: [^\n|;&]*)? $"),
    in_line(&["echo"], r#"^ (?:-n )?["']?([^\s"'|]{1,256})["']? ?\|.{0,128}(?:--password-stdin|--with-token)"#, Any),
    in_line(&["-storepass", "-keypass"], r#"^ ["']?([^\s"']+)"#, Any),
    in_line(&["identified by", "with password", "encrypted password", "login password"], r#"^ (?:'([^']+)'|"([^"]+)")"#, Any),
    in_line(&["password", "requirepass"], r#"^[ \t]+([^\s"'`]+)\r?$"#, Any).after(r"(?:\blogin \S+\s+|(?:^|\n)require)$"),

    // Providers of models
    token(&["sk-ant-", "sk-proj-"], r"^[\w-]{8,}"),
    token(&["sk-"], r"^[\w-]{16,}"),                                          // OpenAI, OpenRouter, DeepSeek
    token(&["gsk_", "xai-", "pplx-", "r8_", "csk-", "fw_"], r"^[A-Za-z0-9]{20,}"), // Groq, xAI, Perplexity, Replicate, Cerebras, Fireworks
    token(&["hf_", "api_org_"], r"^[A-Za-z0-9]{30,}"),                        // Hugging Face
    token(&["nvapi-", "tvly-", "pcsk_", "lsv2_"], r"^[\w-]{24,}"),            // NVIDIA, Tavily, Pinecone, LangSmith

    // Clouds and hosting
    token(&["AKIA", "ASIA", "ABIA", "ACCA"], r"^[A-Z0-9]{16}\b"),             // AWS
    token(&["A3T"], r"^[A-Z0-9]{17}\b"),
    token(&["ABSK", "bedrock-api-key-"], r"^[A-Za-z0-9+/]{28,}=*"),
    token(&["AIza"], r"^[\w-]{30,}"),                                         // Google
    token(&["ya29.", "GOCSPX-"], r"^[\w.-]{20,}"),
    token(&["1//0"], r"^[\w-]{40,}"),
    in_word(&["Q~"], r"^([\w.~-]{31,})", Any).after(r"[\w.~]{3}\d$"),             // Microsoft Entra
    token(&["LTAI"], r"^[A-Za-z0-9]{12,}"),                                   // Alibaba
    token(&["AQVN"], r"^[\w-]{35,}"),                                         // Yandex
    token(&["dop_v1_", "doo_v1_", "dor_v1_"], r"^\w{32,}"),                   // DigitalOcean
    token(&["v1.0-"], r"^[a-f0-9]{24}-[a-f0-9]{64,}"),                        // Cloudflare
    token(&["fo1_", "fm1a_", "fm1r_", "fm2_"], r"^[\w+/-]{40,}=*"),           // Fly.io
    token(&["HRKU-", "tk-us-", "nfp_", "tskey-", "dnkey-"], r"^[\w=-]{24,}"), // Heroku, Scalingo, Netlify, Tailscale, Defined Networking
    token(&["sha256~"], r"^[\w-]{43,}"),                                      // OpenShift

    // Source hosts, registries and CI
    token(&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], r"^\w{20,}"),
    token(&["glpat-", "gldt-", "glcbt-", "glffct-", "glft-", "glimt-", "glagent-", "gloas-", "glptt-", "glrt-", "glsoat-", "GR1348941"], r"^[\w-]{20,}(?:\.[\w-]+)*"),
    token(&["ATATT3", "ATBB"], r"^[\w=-]{28,}"),                              // Atlassian
    token(&["npm_", "rubygems_", "CLOJARS_"], r"^[A-Za-z0-9]{30,}"),
    token(&["pypi-Ag", "dckr_pat_", "dckr_oat_"], r"^[\w-]{20,}"),            // PyPI, Docker Hub
    token(&["AKCp", "cmVmd"], r"^[A-Za-z0-9]{56,}"),                          // Artifactory
    token(&["sgp_", "squ_", "sqp_", "sqa_", "bkua_", "CCIPAT_"], r"^\w{32,}"), // Sourcegraph, Sonar, Buildkite, CircleCI
    token(&["pat.", "sat."], r"^[\w-]{22}\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{20}"), // Harness
    token(&["API-"], r"^[A-Z0-9]{26,}"),                                      // Octopus Deploy
    token(&["pul-", "ico-", "pnu_"], r"^[A-Za-z0-9]{32,}"),                   // Pulumi, Infracost, Prefect

    // Stores of secrets
    token(&["hvs.", "hvb.", "hvr."], r"^[\w-]{24,}"),                         // Vault
    in_word(&[".atlasv1."], r"^([\w=-]{40,})", Any),                          // Terraform Cloud
    token(&["dp.pt.", "dp.st.", "dp.sa.", "dp.ct."], r"^[\w.-]{40,}"),        // Doppler
    token(&["ops_eyJ"], r"^[\w+/-]{40,}=*"),                                  // 1Password
    token(&["A3-"], r"^[A-Z0-9]{6}-[A-Z0-9-]{29,30}"),
    token(&["AGE-SECRET-KEY-1"], r"^[A-Z0-9]{50,}"),

    // Databases and monitoring
    token(&["pscale_tkn_", "pscale_oauth_", "pscale_pw_"], r"^[\w=.-]{32,}"), // PlanetScale
    token(&["sbp_", "sb_secret_"], r"^[\w-]{30,}"),                           // Supabase
    token(&["dapi"], r"^[a-f0-9]{32}(?:-\d)?"),                               // Databricks
    token(&["glc_", "glsa_", "sntrys_", "sntryu_"], r"^[\w+/=]{32,}"),        // Grafana, Sentry
    token(&["eyJrIjoi"], r"^[A-Za-z0-9+/]{60,}=*"),
    token(&["NRAK-", "NRII-", "NRJS-"], r"^[\w-]{19,}"),                      // New Relic
    token(&["dt0c01."], r"^\w{24}\.\w{64}"),                                  // Dynatrace

    // Messages
    token(&["xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxe.", "xoxo-", "xoxp-", "xoxr-", "xoxs-", "xapp-"], r"^[\w-]{8,}"), // Slack
    in_word(&["hooks.slack.com/"], r"^(?:services|workflows|triggers)/([\w+/]{24,})", Any),
    in_word(&["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"], r"^\d{1,24}/([\w-]{24,})", Any),
    in_word(&[".webhook.office.com/"], r"^webhookb2/([\w@/-]{40,})", Any),
    in_word(&[":AA"], r"^([\w-]{32,})", Any).after(r"\d{6}$"),                // Telegram
    token(&["SK", "key-"], r"^[a-fA-F0-9]{32}\b"),                            // Twilio, Mailgun
    token(&["SG."], r"^[\w=.-]{60,}"),                                        // SendGrid
    token(&["xkeysib-", "xsmtpsib-"], r"^[\w-]{64,}"),                        // Brevo
    token(&["EAAM", "EAAC"], r"^[A-Za-z0-9]{90,}"),                           // Facebook

    // Payments and shops
    token(&["sk_live_", "sk_test_", "sk_prod_", "rk_live_", "rk_test_", "rk_prod_"], r"^[A-Za-z0-9]{10,}"), // Stripe
    token(&["whsec_"], r"^[A-Za-z0-9+/]{20,}=*"),
    token(&["sq0atp-", "sq0csp-"], r"^[\w-]{22,}"),                           // Square
    token(&["EAAA"], r"^[\w-]{22,60}(?:$|[^\w+/=-])"),
    token(&["shpat_", "shpca_", "shppa_", "shpss_"], r"^[A-Za-z0-9]{32,}"),   // Shopify
    token(&["shippo_live_", "shippo_test_", "duffel_live_", "duffel_test_"], r"^[\w=-]{40,}"),
    token(&["EZAK", "EZTK"], r"^[A-Za-z0-9]{54}"),                            // EasyPost
    token(&["FLWSECK-", "FLWSECK_TEST-"], r"^[\w-]{12,}"),                    // Flutterwave
    token(&["access-sandbox-", "access-development-", "access-production-"], r"^[a-f0-9-]{36}"), // Plaid

    // Other services
    token(&["lin_api_", "lin_oauth_", "ntn_", "rdme_", "p8e-"], r"^[A-Za-z0-9]{32,}"), // Linear, Notion, ReadMe, Adobe
    token(&["PMAK-", "figd_", "tfp_", "fio-u-"], r"^[\w.=-]{40,}"),           // Postman, Figma, Typeform, Frame.io
    token(&["pat"], r"^[A-Za-z0-9]{14}\.[a-f0-9]{64}"),                       // Airtable
    token(&["sl."], r"^[\w=.-]{130,}"),                                       // Dropbox
    token(&["sm_aat_", "sm_pat_", "sm_sat_", "s-s4t2ud-", "s-s4t2af-"], r"^[A-Za-z0-9]{16,}"), // SettleMint, 42

    // A JSON Web Token, as it is and in base64
    token(&["eyJ"], r"^[\w-]{10,256}\.[\w.=/+-]{16,}"),
    token(&["ZXlKaGJHY2lPaU", "ZXlKMGVYQWlPaU", "ZXlKcmFXUWlPaU"], r"^[\w+/-]{40,}=*"),
];

/// Keys of maps, caches and tables, and the half of a pair that is meant to be seen.
const NO_SECRET_KEYS: &str = r"(?i)(?:public|pub|publishable|host|primary|foreign|cache|sort|partition|row|map|object|storage|idempotency|dedupe?|lookup|mon|hot|tur)[_.-]?$";

/// What can follow a rule's name, and still leave it the name of a secret, as in `SECRET_KEY_BASE`.
pub static NAME_ENDINGS: Pattern =
    Pattern::new(r"(?i)^(?:[_-]?(?:base|value|data|str|string|hex|b64|base64|\d+))?$");

/// The endings that make a name that of something else, as in `TOKEN_URL`. After any other ending,
/// a value must look random to count as a secret.
pub static OTHER_NAME_ENDINGS: Pattern = Pattern::new(
    r"(?i)(?:ids?|name|ref|arn|path|file|dir|url|uri|endpoint|host|domain|header|prefix|env|var|field|type|kind|method|mode|format|version|hash|digest|fingerprint|count|usage|limit|length|size|ttl|time|at|expir\w*|error|err|pattern|regex|re)$",
);

/// What stands between a name and its value, with the least evidence that a value there must give.
#[rustfmt::skip]
pub static ASSIGNMENTS: [(Pattern, Evidence); 9] = [
    // With a type: `API_KEY: str = …`, `var apiKey string = …`, `char key[] = …`
    (Pattern::new(r"^(?:\??: ?[&\w][\w.<>\[\]'|& ]{0,24}| [\w\[\]]{1,12}|\[\d*\]) = "), Any),
    // A block in YAML
    (Pattern::new(r"^: [|>][-+]?\r?\n[ \t]*"), Any),
    // A value on the next line. In a text that comes in pieces it is not waited for, since a line
    // such as `Password:` can be a question.
    (Pattern::new(r#"^["']?:[ \t]*\r?\n[ \t]+"#), Random),
    // Shells, JSON, YAML, TOML, Markdown and most languages: `=`, `:`, `:=`, `=>`, `?=`, `<-`, `==`
    (Pattern::new(r#"^["'`\]*]{0,3}[ \t]*(?:=>|[:?+]?={1,3}|<-|:-|:(?:\*\* | !!\w+ )?)[ \t]*"#), Any),
    // An element of XML
    (Pattern::new(r"^>"), Any),
    // A default: `env.API_KEY || "…"`, `getenv("API_KEY") or "…"`
    (Pattern::new(r#"^["'\])]{0,3} (?:\|\||\?\?|or) "#), Mixed),
    // A second argument or a cell: `setenv("API_KEY", "…")`, `| token | … |`
    (Pattern::new(r#"^(?:["'],[ \t]*|[`*]{0,2}[ \t]*[|│][ \t]*)"#), Mixed),
    // A first argument, which is as often the name of a secret: `setToken("…")`
    (Pattern::new(r"^\("), Random),
    // A flag, a directive or a sentence: `--token …`, `ENV API_KEY …`, `the password is …`
    (Pattern::new(r"^[ \t]+(?:is:? )?"), Mixed),
];

#[cfg(test)]
mod tests {
    use super::*;

    /// A pattern is compiled at its first use, where a mistake in it would panic.
    #[test]
    fn every_pattern_is_valid_and_needs_some_text() {
        for Rule { cues, after, not_after, shape } in &RULES {
            let rest = match shape {
                Shape::Named(_) => None,
                Shape::Token(rest)
                | Shape::Ahead(rest)
                | Shape::KeyBegin(rest)
                | Shape::KeyEnd(rest) => Some(rest),
                Shape::InWord(rest, _) | Shape::InLine(rest, _) => Some(rest),
            };
            for pattern in after.iter().chain(not_after).chain(rest) {
                assert!(!pattern.is_match("\n\n\n"), "{cues:?}");
            }
        }
    }
}
