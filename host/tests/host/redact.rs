//! What a `Redactor` masks, what it leaves, and how long it waits.

use guestwire_host::protocol::{Format, Json};
use guestwire_host::{Activity, ActivityKind, Follower, Pipe, Redactor, StepId, StepKind, Update};
use proptest::collection::vec;
use proptest::prop_assert;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn redactor() -> Redactor {
    Redactor::new().with_secret("open \"sesame\" 😀")
}

/// Makes `§` 32 letters and digits, and `¤` 32 hex digits, so that no whole credential stands here.
fn with_values(shape: &str) -> String {
    let made_up = |alphabet: &[u8]| -> String {
        (1..=32_usize).map(|at| char::from(alphabet[(at * at + 5 * at) % alphabet.len()])).collect()
    };
    shape
        .replace('§', &made_up(b"aB3cD4eF5gH6iJ7kL8mN9oP0qR1sT2uVwXyZb"))
        .replace('¤', &made_up(b"a0b1c2d3e4f567892"))
}

/// What stands between `«` and `»` is masked, and nothing else.
const MASKED: &[&str] = &[
    // Tokens
    "use «sk-ant-api03-§». Next",
    "(«ghp_§») «lin_api_§1234» «shpat_¤» «GOCSPX-§» «whsec_§»",
    "\\n«sk-§» %3D«hf_§» \x1b[31m«glpat-§»\x1b[0m",
    "cut\x1b[3«ghp_§» \x1b[32 «hf_§» \\u001b[«sk-§»",
    "bot 123456789:AA«§x» «eyJ§.§.§»",
    "https://hooks.slack.com/services/«T01/B02/§» ok",
    // Names and assignments
    "export MY_API_KEY=«a1b2c3d4e5»\n",
    r#"DB_PASSWORD="«Ab1&(§ x»" next"#,
    "DB_PASSWORD=«P@ss(x)1» DB_PASS=«tides» SECRET_KEY_BASE=«¤» AZURE_OPENAI_KEY=«¤»",
    "PASSWORD=\"«two\nlines»\"\nNEXT=1",
    r#"SECRET_KEY = '«django-4k(\'§»'"#,
    r#""SecretAccessKey": "«§»", secretKey: "«§»", stripeKey = "«§»""#,
    "AccountName=x;AccountKey=«§==»;Endpoint=y",
    r#"  password          = "«correct horse battery»""#,
    r#"apiKey := "«§»"; 'password' => '«§»', API_KEY: str = "«§»""#,
    r#"os.environ["API_KEY"] = "«§»"; define('DB_PASSWORD', '«hunter2hunter»')"#,
    r#"const token = env.TOKEN || "«§»"; #define API_KEY "«§»""#,
    "API_KEY\x1b[m\x1b[K=«§»",
    r#"API_KEY\u001b[m=«§»\nHOME=/root"#,
    "- name: DB_PASSWORD\n  value: «tides»\n",
    "  12→- name: DB_PASSWORD\n  13→  value: \"«§»\"\n",
    "token: >-\n  «§»\nuser: me",
    "db:\r\n  password: «changeme»\r\n  port: 5432",
    r#"<password>«§»</password> <add key="ClearTextPassword" value="«§»" />"#,
    r#"{"auths":{"r":{"auth":"«§»"}}}"#,
    r#"{\"password\": \"«hunter2hunter»\"}"#,
    "//host/:_authToken=«§»\nENV API_KEY «§»\nThe password is «Tr0ub4dor&3» now",
    // Headers, commands and URLs
    "Authorization: Basic «dXNlcjpwYXNz»",
    "curl -H 'X-Api-Key: «§»' -H \"Authorization: Bearer «§»\"",
    "Cookie: «theme=dark; sid=§»\nHost: x",
    "curl -u admin:«§» https://example.invalid",
    "docker login --password «§» && mysql -u root -p«tides» db",
    "sshpass -p '«low tide»' ssh x; CREATE USER a IDENTIFIED BY '«tides»';",
    "https://«¤»@example.invalid/r.git",
    "postgres://app:«s3cret»@db/tides and postgres://u:«p@ss/§»@db/x",
    "https://example.invalid/?access_token=«§»&page=2",
    "echo «tides» | docker login --password-stdin; API_KEYS=«§» /?key=«¤»",
    r#"password: '«it''s §»' password: "«<§»" passwords: ["«§»"] postgres://u:«12/§»@db"#,
    r#"get(url, auth=("admin", "«tides»")); ALTER USER a IDENTIFIED BY "«tides»""#,
    "variable \"db_password\" {\n  type = string\n  default = \"«tides»\"\n}",
    // Private keys
    "-----BEGIN RSA PRIVATE KEY-----«\n§§\nAAAA==\n»-----END RSA PRIVATE KEY-----",
    "  1→-----BEGIN PRIVATE KEY-----«\n  2→§§\n  3→Ab==\n  4→»-----END PRIVATE KEY-----\nok",
    "\"-----BEGIN EC PRIVATE KEY-----«\\n\" +\n\"§§\\n\" +\n\"»-----END EC PRIVATE KEY-----\"",
    "-----BEGIN RSA PRIVATE KEY-----«\nProc-Type: 4,ENCRYPTED\n\n§§\n§§»\n(cut here)\nthe end",
    // The host's own value: as it is, escaped for JSON or a URL, and in base64 at each offset
    "say «open \"sesame\" 😀»!",
    r#"«open \"sesame\" \ud83d\ude00» «open \\\"sesame\\\" 😀»"#,
    "?q=«open%20%22sesame%22%20%f0%9f%98%80»&r=«open+%22sesame%22+%F0%9F%98%80»",
    "«b3BlbiAic2VzYW1lIiDwn5iA»",
    "Om«9wZW4gInNlc2FtZSIg8J+Yg»A==",
    "YTp«vcGVuICJzZXNhbWUiIPCfmI»A=",
];

const KEPT: &[&str] = &[
    "see task-list-for-the-next-release and sk-learn-compatible-estimators",
    "https://example.com:8080/a@b https://example.com/@team/pkg ssh://git@example.com/r.git",
    "let token = lexer.next(); max_tokens: 100000000; secret = None",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, open sesame, C:\\new\\u12",
    "id 63442363-53f7-4696-87c1-c0673a249401 toolu_01A09q90qw90lq917835lq9",
    r#"{"key": "63442363-53f7-4696-87c1-c0673a249401", "cache_key": "¤", "token_id": "§"}"#,
    "password = os.environ['DB_PASSWORD']\npassword: string;\nself.password = new_password\n",
    "API_KEY=$API_KEY TOKEN=${{ secrets.TOKEN }} PASSWORD=<yours> PWD=/home/me SECRET=\nNEXT=1",
    r#"print("password: " + given, "token=", token)  "password": "Enter your password""#,
    "--- PASS: TestParse2Files (0.00s)\ndocker run -u 1000:1000 -p 80:80 x; mkdir -p src",
    "const BEGIN = \"-----BEGIN PRIVATE KEY-----\";\nconst END = \"-----END PRIVATE KEY-----\";",
    "gh auth login --with-token 2>/dev/null; sdk/credentials v1.19.12; pass `GIT_PROTOCOL=version=2`",
    "Pass --password to set it. The token is invalid, and the key was not found.",
];

/// The text of a shape, and what must become of it.
fn text_and_masked(shape: &str) -> (String, String) {
    let parts = || shape.split(['«', '»']).map(with_values);
    let masked =
        parts().enumerate().map(|(at, part)| if at % 2 == 0 { part } else { "[redacted]".into() });
    (parts().collect(), masked.collect())
}

fn texts(activities: impl IntoIterator<Item = Activity>) -> String {
    let text = |activity: Activity| match activity.kind {
        ActivityKind::Text { text, .. } => text,
        other => format!("<{}>", other.tag()),
    };
    activities.into_iter().map(text).collect()
}

fn piece(text: &str) -> Activity {
    Activity::new(ActivityKind::text(1, text))
}

#[test]
fn secrets_are_masked_and_code_hashes_and_ids_are_kept() {
    let redactor = redactor();
    let wrong: Vec<_> = (MASKED.iter().chain(KEPT).map(|shape| text_and_masked(shape)))
        .map(|(text, masked)| (redactor.text(&text), masked))
        .filter(|(shown, masked)| shown != masked)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_text_is_masked_alike_however_it_is_cut() {
    let fresh = redactor();
    for (text, masked) in MASKED.iter().chain(KEPT).map(|shape| text_and_masked(shape)) {
        let letters: Vec<_> = text.split_inclusive(|_| true).collect();
        let halves = text.char_indices().step_by(3).map(|(at, _)| vec![&text[..at], &text[at..]]);
        for pieces in halves.chain([letters]) {
            let mut redactor = fresh.clone();
            let shown: String = pieces.iter().map(|it| texts(redactor.push(piece(it)))).collect();
            assert_eq!(shown + &texts(redactor.finish()), masked, "{pieces:?}");
        }
    }
}

#[test]
fn any_jumble_of_names_signs_and_escapes_is_masked_alike_in_pieces() {
    #[rustfmt::skip]
    const PARTS: &[&str] = &[
        "password", "API_KEY", "token", "--secret", "Bearer", "Cookie", "://", "u:", "@h", "sk-", "ghp_", "=", ": ", " = ",
        "\"", "'", "\\", "\\n", "\\u00e9", "%3D", "%", "\x1b[m", "\x1b", "\nx", " ", ",", ";", "(", "é", "😀", "§", "¤", "a1",
        "open \"sesame\" 😀", "-----BEGIN PRIVATE KEY-----",
    ];
    let config = Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(25),
        failure_persistence: None,
        ..Config::default()
    };
    let fresh = redactor();
    let jumbles = (vec(select(PARTS), 1..14), 1..9_usize);
    let result = TestRunner::new(config).run(&jumbles, |(parts, size)| {
        let (text, mut redactor) = (with_values(&parts.join("")), fresh.clone());
        let letters: Vec<_> = text.split_inclusive(|_| true).collect();
        let shown: String =
            letters.chunks(size).map(|it| texts(redactor.push(piece(&it.concat())))).collect();
        let (shown, whole) = (shown + &texts(redactor.finish()), fresh.text(&text));
        // A prefix that is glued to a word can show its first letters, so only the values are compared.
        for value in ["§", "¤"].map(with_values) {
            prop_assert!(
                shown.matches(&value).count() <= whole.matches(&value).count(),
                "{shown:?} {whole:?}"
            );
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn what_is_masked_stays_so_when_it_is_masked_again() {
    for (_, masked) in MASKED.iter().map(|shape| text_and_masked(shape)) {
        assert_eq!(Redactor::new().text(&masked), masked);
    }
}

#[test]
fn the_end_of_a_key_is_masked_where_its_start_is_lost() {
    let (text, masked) =
        text_and_masked("$ tail id_rsa\n«§§\n§§\nAb==»\n-----END RSA PRIVATE KEY-----");
    assert_eq!(Redactor::new().text(&text), masked);
}

#[test]
fn a_value_on_the_next_line_or_ahead_of_its_sign_is_masked_in_a_whole_text() {
    let (text, masked) = text_and_masked(
        "\"password\":\n    \"«§»\"\ntoken:\n  kind: bearer\napp:«tides»@tcp(db)/x",
    );
    assert_eq!(Redactor::new().text(&text), masked);
}

#[test]
fn a_long_secret_in_small_pieces_is_one_value() {
    let mut redactor = Redactor::new();
    let text = with_values(&format!("TOKEN={0} and again TOKEN={0} PASSWORD=§", "§".repeat(300)));
    let pieces = text.as_bytes().chunks(4).map(|bytes| piece(str::from_utf8(bytes).unwrap()));
    let shown: String = pieces.map(|piece| texts(redactor.push(piece))).collect();
    assert_eq!(
        shown + &texts(redactor.finish()),
        "TOKEN=[redacted] and again TOKEN=[redacted] PASSWORD=[redacted]"
    );
    assert_eq!(redactor.masked_values(), 2);
}

#[test]
fn credentials_can_be_left_alone() {
    let redactor = Redactor::new().with_credentials(false).with_secret("tides");
    assert_eq!(redactor.text("PASSWORD=moon, tides"), "PASSWORD=moon, [redacted]");
}

#[test]
fn only_what_could_start_a_secret_is_held_back() {
    let mut redactor = redactor();
    assert_eq!(texts(redactor.push(piece("It is done. "))), "It is done. ");
    assert_eq!(texts(redactor.push(piece("Use sk-an"))), "Use ");
    assert_eq!(texts(redactor.push(piece("y "))), "sk-any ");
    assert_eq!(texts(redactor.push(piece("Invalid API key\n"))), "Invalid API key\n");
}

#[test]
fn a_sentence_comes_whole_and_reasoning_comes_ahead_of_its_reply() {
    let mut redactor = Redactor::new();
    for sentence in
        ["It is fifty-one.", " The token was refused, so I tried it once more and it works"]
    {
        assert_eq!(texts(redactor.push(piece(sentence))), sentence);
    }
    let thought = Activity::new(ActivityKind::reasoning(2, "Find the key"));
    let reply = Activity::new(ActivityKind::text(2, "Done."));
    let shown = [thought, reply].map(|activity| texts(redactor.push(activity))).concat();
    assert_eq!(shown, "<reasoning><reasoning>Done.");
}

#[test]
fn what_is_held_of_a_reply_comes_ahead_of_its_call() {
    let step = StepId::new(1);
    let mut reply = piece("I will open");
    reply.step = Some(step);
    let start = Activity::new(ActivityKind::step_start(step, StepKind::ModelCall, "m"));
    let call = Activity::new(ActivityKind::tool_start("c", "read", None));
    let mut redactor = redactor();
    let shown = [start, reply, call].map(|activity| texts(redactor.push(activity))).concat();
    assert_eq!(shown, "<step_start>I will open<tool_start>");
}

#[test]
fn arguments_stay_json_and_keep_their_numbers() {
    fn call(args: &str) -> ActivityKind {
        ActivityKind::tool_start("c", "http", Some(Json::from_json(args).unwrap()))
    }
    let secret = call(r#"{"n":1.50,"api_key":"a1b2c3d4e5","q":["\u006fpen \"sesame\" 😀"]}"#);
    let masked: Vec<_> = redactor().push(Activity::new(secret)).map(|it| it.kind).collect();
    assert_eq!(masked, [call(r#"{"n":1.50,"api_key":"[redacted]","q":["[redacted]"]}"#)]);

    let pairs = |value: &str| {
        format!(r#"[{{"name":"DB_PASSWORD","value":"{value}"}},["--token","{value}"]]"#)
    };
    let masked = redactor().push(Activity::new(call(&pairs("a1b2c3d4e5")))).next();
    assert_eq!(masked.unwrap().kind, call(&pairs("[redacted]")));
}

#[test]
fn updates_are_masked_up_to_the_last_outcome() {
    let mut follower = Follower::new(Format::Pi);
    follower.feed(Pipe::Stdout, b"the word is open sesame\n").unwrap();
    follower.finish(None).unwrap();
    let mut redactor = Redactor::new().with_secret("open sesame");
    let masked: Vec<_> =
        follower.updates().flat_map(|update| redactor.push_update(update)).collect();
    let [Update::Item(..), rest @ .., Update::Finished(outcome)] = &masked[..] else {
        panic!("{masked:?}");
    };
    assert!(outcome.to_json().contains("the word is [redacted]"));
    assert!(!rest.is_empty() && !format!("{rest:?}").contains("sesame"));
}
